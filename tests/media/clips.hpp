#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <filesystem>
#include <sstream>
#include <string>
#include <vector>

#include "support/ffmpeg_programs.hpp"

namespace tagflow::testing {

/// 16 frames in 1.2 s: ten at 30 a second, and then some that last up to six times as long.
inline void make_video_with_pauses(const std::filesystem::path& path, const std::string& options) {
  ffmpeg(
      "-f lavfi -i testsrc2=size=64x48:rate=30:duration=1.2 -fps_mode vfr "
      "-vf \"select='lt(n,11)+eq(n,16)+eq(n,22)+eq(n,24)+eq(n,30)+eq(n,35)'\" " +
      options + " " + shell_word(path));
}

/// When each frame is shown, in seconds, according to ffprobe.
inline std::vector<double> times_of_frames(const std::filesystem::path& path) {
  std::istringstream lines(output_of(
      "ffprobe -v error -select_streams v -of default=nw=1:nk=1 -show_entries packet=pts_time " +
      shell_word(path)));
  std::vector<double> times;
  for (double time = 0; lines >> time;) {
    times.push_back(time);
  }
  std::ranges::sort(times);
  return times;
}

inline double seconds_in(const std::filesystem::path& path) {
  return std::stod(
      output_of("ffprobe -v error -of csv=p=0 -show_entries format=duration " + shell_word(path)));
}

inline void check_same_timing(const std::filesystem::path& output,
                              const std::filesystem::path& input, double tolerance = 0.002) {
  INFO(input.filename(), " to ", output.filename());
  const std::vector<double> expected = times_of_frames(input);
  const std::vector<double> times = times_of_frames(output);
  REQUIRE(times.size() == expected.size());
  for (std::size_t frame = 0; frame < times.size(); ++frame) {
    CHECK(std::abs(times[frame] - expected[frame]) <= tolerance);
  }
  CHECK(std::abs(seconds_in(output) - seconds_in(input)) <= tolerance);
}

}  // namespace tagflow::testing
