#include <fmt/format.h>

#include <algorithm>
#include <cstdint>
#include <fstream>
#include <string>
#include <vector>

#include "bench/clips.hpp"
#include "bench/process.hpp"
#include "bench/race.hpp"
#include "bench/referee.hpp"
#include "bench/sift/benches.hpp"

namespace tagflow::bench {
namespace {

constexpr const char* graf = "images/graf/img1.png";
constexpr const char* street = "video/street_1080p.264";
constexpr std::uint64_t street_frames = 54;
constexpr double share_of_features_apart = 0.01;

Command opencv_sift(const std::filesystem::path& pictures, std::uint64_t times) {
  return {own_program().replace_filename("bench-opencv-sift"), pictures, std::to_string(times)};
}

Command tagflow_sift(const std::filesystem::path& input, const std::filesystem::path& output) {
  return {own_program().replace_filename("tagflow-sift"), "detect", input, "--output", output};
}

/// Runs all of tagflow-sift on a video.
double run_whole(const Command& launcher, const std::filesystem::path& video, Referee& referee,
                 const Setting& setting) {
  const std::filesystem::path output = setting.scratch / "features";
  const Command command = launcher + tagflow_sift(video, output);
  const double seconds = run_timed(command, setting.scratch / "log");
  double features = 0;
  for (const std::filesystem::path& file : std::filesystem::directory_iterator(output)) {
    double in_file = 0;
    std::ifstream(file) >> in_file;
    features += in_file;
  }
  referee.check(command, features);
  // The next run must not pay for writing these to the disk.
  std::filesystem::remove_all(output);
  return seconds;
}

void add_memory(Section& section, const std::filesystem::path& picture, const Setting& setting) {
  const auto mebibytes = [&](const Command& command) {
    return peak_memory_of(on_cores(2) + command, setting.scratch / "log") / 1024;
  };
  const double theirs = mebibytes(opencv_sift(picture, 0));
  section.figures.push_back({"OpenCV, peak memory", theirs, "MiB"});
  section.figures.push_back({.name = "tagflow-sift, peak memory",
                             .value = mebibytes(tagflow_sift(picture, "/dev/null")),
                             .unit = "MiB",
                             .at_most = theirs});
}

Section compare_on_picture(const char* name, const char* file, std::uint64_t repeats,
                           const Setting& setting) {
  const std::filesystem::path picture = make_grey(file, 1, setting);
  const Command ours{own_program(), "--peer", "sift", picture, std::to_string(repeats)};
  const Command theirs = opencv_sift(picture, repeats);
  Referee referee(setting, share_of_features_apart);
  const std::vector<Timing> timings =
      race({{"tagflow, 1 worker", [&] { return referee.run_self_timed(on_cores(1) + ours); }},
            {"OpenCV, 1 thread", [&] { return referee.run_self_timed(on_cores(1) + theirs); }},
            {"tagflow, 2 workers", [&] { return referee.run_self_timed(on_cores(2) + ours); }},
            {"OpenCV, 2 threads", [&] { return referee.run_self_timed(on_cores(2) + theirs); }}},
           setting.rounds);
  Section section{"sift", fmt::format("{}, one picture, without decoding", name),
                  times(timings, static_cast<double>(repeats), 1e3, "ms")};
  section.figures.push_back(speedup(timings[0], timings[1], 2.0));
  section.figures.push_back(speedup(timings[2], timings[3], 2.0));
  section.figures.push_back(speedup(timings[2], timings[0], 1.7));
  add_memory(section, picture, setting);
  return section;
}

Section compare_on_video(const Setting& setting) {
  const std::uint64_t frames = std::min(scaled(street_frames, setting), street_frames);
  const std::filesystem::path video = setting.scratch / "video.264";
  run_timed(ffmpeg_reading(street, setting) +
                Command{"-frames:v", std::to_string(frames), "-c", "copy", "-f", "h264", video},
            setting.scratch / "log");
  const Command theirs = opencv_sift(make_grey(video, frames, setting), 1);
  Referee referee(setting, share_of_features_apart);
  const std::vector<Timing> timings = race(
      {{"tagflow, 1 worker", [&] { return run_whole(on_cores(1), video, referee, setting); }},
       {"OpenCV, 1 thread", [&] { return referee.run_self_timed(on_cores(1) + theirs); }},
       {"tagflow, 2 workers", [&] { return run_whole(on_cores(2), video, referee, setting); }},
       {"OpenCV, 2 threads", [&] { return referee.run_self_timed(on_cores(2) + theirs); }},
       {"tagflow, 2 ranks", [&] { return run_whole(on_two_ranks(), video, referee, setting); }}},
      setting.rounds);
  Section section{
      "sift", fmt::format("1080p H.264, {} frames: our whole process, OpenCV's detection", frames),
      rates(timings, static_cast<double>(frames), "frames")};
  section.figures.push_back(speedup(timings[0], timings[1], 2.0));
  section.figures.push_back(speedup(timings[2], timings[3], 2.0));
  section.figures.push_back(speedup(timings[4], timings[0], 1.7));
  return section;
}

}  // namespace

void bench_sift(const Setting& setting, Sheet& sheet) {
  sheet.add(compare_on_picture("graf", graf, scaled(12, setting), setting));
  sheet.add(compare_on_picture("1080p", street, scaled(4, setting), setting));
  sheet.add(compare_on_video(setting));
}

}  // namespace tagflow::bench
