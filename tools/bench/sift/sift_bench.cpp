#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <fstream>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "bench/mjpeg/clips.hpp"
#include "bench/process.hpp"
#include "bench/race.hpp"
#include "bench/sift/benches.hpp"

namespace tagflow::bench {
namespace {

constexpr const char* graf = "images/graf/img1.png";
constexpr const char* street = "video/street_1080p.264";
constexpr std::uint64_t street_frames = 54;

Command on_cores(int cores) {
  return {"taskset", "--cpu-list", fmt::format("0-{}", cores - 1)};
}

Command opencv_sift(const std::filesystem::path& pictures, std::uint64_t times) {
  return {own_program().replace_filename("bench-opencv-sift"), pictures, std::to_string(times)};
}

Command tagflow_sift(const std::filesystem::path& input, const std::filesystem::path& output) {
  return {own_program().replace_filename("tagflow-sift"), "detect", input, "--output", output};
}

/// The first frames of a public file, in grey, so that both contenders get the same pixels.
std::filesystem::path make_grey(const std::filesystem::path& file, std::uint64_t frames,
                                const Setting& setting) {
  std::filesystem::path grey = setting.scratch / "grey.pgm";
  run_timed(
      ffmpeg_reading(file, setting) + Command{"-frames:v", std::to_string(frames), "-pix_fmt",
                                              "gray", "-f", "image2pipe", "-c:v", "pgm", grey},
      setting.scratch / "log");
  return grey;
}

/// Runs detectors on one input, and checks that they all find about as many features.
class Referee {
 public:
  explicit Referee(const Setting& setting)
      : log_(setting.scratch / "log"), output_(setting.scratch / "features") {}

  /// For a detector that times itself.
  double run_self_timed(const Command& command) {
    run_timed(command, log_);
    double seconds = 0;
    double features = 0;
    std::ifstream(log_) >> seconds >> features;
    check(command, features);
    return seconds;
  }

  double run_whole(const Command& launcher, const std::filesystem::path& video) {
    const Command command = launcher + tagflow_sift(video, output_);
    const double seconds = run_timed(command, log_);
    double features = 0;
    for (const std::filesystem::path& file : std::filesystem::directory_iterator(output_)) {
      double in_file = 0;
      std::ifstream(file) >> in_file;
      features += in_file;
    }
    check(command, features);
    // The next run must not pay for writing these to the disk.
    std::filesystem::remove_all(output_);
    return seconds;
  }

 private:
  void check(const Command& command, double features) {
    expected_ = expected_.value_or(features);
    if (features == 0 || std::abs(features - *expected_) > *expected_ / 100) {
      throw std::runtime_error(fmt::format("{} found {} features, and another contender {}",
                                           fmt::join(command, " "), features, *expected_));
    }
  }

  std::filesystem::path log_;
  std::filesystem::path output_;
  std::optional<double> expected_;
};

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
  Referee referee(setting);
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
  Referee referee(setting);
  const std::vector<Timing> timings =
      race({{"tagflow, 1 worker", [&] { return referee.run_whole(on_cores(1), video); }},
            {"OpenCV, 1 thread", [&] { return referee.run_self_timed(on_cores(1) + theirs); }},
            {"tagflow, 2 workers", [&] { return referee.run_whole(on_cores(2), video); }},
            {"OpenCV, 2 threads", [&] { return referee.run_self_timed(on_cores(2) + theirs); }},
            {"tagflow, 2 ranks", [&] { return referee.run_whole(on_two_ranks(), video); }}},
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
