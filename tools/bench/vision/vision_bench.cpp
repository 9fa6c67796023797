#include <tagflow/media/picture.hpp>

#include <algorithm>
#include <cstdint>
#include <random>
#include <string>

#include "bench/clips.hpp"
#include "bench/race.hpp"
#include "bench/referee.hpp"
#include "bench/vision/benches.hpp"

namespace tagflow::bench {
namespace {

struct VisionJob {
  const char* name;
  const char* title;
  std::uint64_t usual_repeats;
  double target;
};

/// A hard case for labelling by runs, which are two pixels long in it on average.
std::filesystem::path make_noise(const Setting& setting) {
  media::Frame noise({.width = 1920,
                      .height = 1080,
                      .layout = media::ChromaLayout::grey,
                      .range = media::ColourRange::full});
  std::mt19937 random(1);
  for (int y = 0; y < noise.format().height; ++y) {
    std::ranges::generate(noise.edit_plane(0).row(y),
                          [&random] { return static_cast<std::uint8_t>(random()); });
  }
  std::filesystem::path path = setting.scratch / "noise.pgm";
  media::write_picture(path, noise);
  return path;
}

Section compare_with_opencv(const VisionJob& job, const std::filesystem::path& picture,
                            const Setting& setting) {
  const std::uint64_t repeats = scaled(job.usual_repeats, setting);
  const Command arguments{job.name, picture, std::to_string(repeats)};
  const Command ours = on_cores(2) + Command{own_program(), "--peer"} + arguments;
  const Command theirs =
      on_cores(2) + Command{own_program().replace_filename("bench-opencv-vision")} + arguments;
  Referee referee(setting, 0);
  const std::vector<Timing> timings =
      race({{"tagflow, 2 workers", [&] { return referee.run_self_timed(ours); }},
            {"OpenCV, 2 threads", [&] { return referee.run_self_timed(theirs); }}},
           setting.rounds);
  Section section{"vision", job.title, times(timings, static_cast<double>(repeats), 1e3, "ms")};
  section.figures.push_back(speedup(timings[0], timings[1], job.target));
  return section;
}

}  // namespace

void bench_vision(const Setting& setting, Sheet& sheet) {
  const std::filesystem::path street = make_grey("video/street_1080p.264", 1, setting);
  for (const VisionJob& job :
       {VisionJob{"chain", "Gaussian, Sobel and threshold, one 1080p frame at a time", 200, 1.5},
        VisionJob{"chain-stream", "the same on a stream of frames", 200, 1.5},
        VisionJob{"label", "labelling a street at 1080p", 100, 1}}) {
    sheet.add(compare_with_opencv(job, street, setting));
  }
  sheet.add(compare_with_opencv({"label", "labelling noise at 1080p", 30, 1}, make_noise(setting),
                                setting));
}

}  // namespace tagflow::bench
