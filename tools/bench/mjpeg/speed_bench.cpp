#include <fmt/core.h>
#include <tagflow/media/video_reader.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <functional>
#include <optional>
#include <stdexcept>
#include <string_view>

#include "bench/mjpeg/benches.hpp"
#include "bench/race.hpp"

namespace tagflow::bench {
namespace {

std::size_t hash_of_file(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string block(std::size_t{1} << 20, '\0');
  std::size_t hash = 0;
  while (file.read(block.data(), std::ssize(block)).gcount() > 0) {
    const std::string_view bytes(block.data(), static_cast<std::size_t>(file.gcount()));
    hash = (31 * hash) + std::hash<std::string_view>()(bytes);
  }
  return hash;
}

/// Runs encoders on one input, and checks what they write.
class Track {
 public:
  explicit Track(const Setting& setting)
      : input_(setting.scratch / "input.y4m"),
        output_(setting.scratch / "output.avi"),
        log_(setting.scratch / "log") {}

  Command ours() const { return tagflow_mjpeg(input_, output_); }
  Command ffmpeg() const { return ffmpeg_mjpeg(input_, output_); }
  Command peer(const char* name) const { return {own_program(), "--peer", name, input_, output_}; }

  void load(const Clip& clip, std::size_t frames) {
    write_looped(clip, frames, input_);
    frames_ = frames;
    expected_hash_.reset();
  }

  /// For the encoders that use our libjpeg-turbo loop, which must all write the same bytes.
  double run_exact(const Command& command) {
    const double seconds = run_timed(command, log_);
    const std::size_t hash = hash_of_file(output_);
    expected_hash_ = expected_hash_.value_or(hash);
    check(command, hash == expected_hash_);
    return seconds;
  }

  double run(const Command& command) {
    const double seconds = run_timed(command, log_);
    check(command, true);
    return seconds;
  }

 private:
  /// Also removes the output, so that the next run does not pay for that, or for its write-back.
  void check(const Command& command, bool has_expected_bytes) const {
    if (!has_expected_bytes || media::VideoReader(output_).length() != frames_) {
      throw std::runtime_error(command.front() + " did not write what the others did");
    }
    std::filesystem::remove(output_);
  }

  std::filesystem::path input_;
  std::filesystem::path output_;
  std::filesystem::path log_;
  std::size_t frames_ = 0;
  std::optional<std::size_t> expected_hash_;
};

/// Lengthens the input until a fast encoder needs `seconds` for it. Returns its frames.
std::size_t load_for(double seconds, const Clip& clip, Track& track) {
  auto frames = static_cast<double>(clip.frames.size());
  while (true) {
    track.load(clip, static_cast<std::size_t>(frames));
    const Command fast = track.peer("threads");
    const double taken = std::min(track.run(fast), track.run(fast));
    if (taken >= seconds) {
      return static_cast<std::size_t>(frames);
    }
    frames = std::ceil(frames * 1.1 * seconds / taken);
  }
}

}  // namespace

Section compare_speed(const Clip& clip, const Setting& setting) {
  Track track(setting);
  const std::size_t frames = load_for(setting.seconds, clip, track);
  const Command mpirun = on_two_ranks();
  const Command one_worker{"--workers", "1"};
  const Command two_workers{"--workers", "2"};

  const std::vector<Timing> timings = race(
      {{"tagflow, 2 workers", [&] { return track.run_exact(track.ours() + two_workers); }},
       {"ffmpeg, 2 threads", [&] { return track.run(track.ffmpeg()); }},
       {"hand-written, 2 threads", [&] { return track.run_exact(track.peer("threads")); }},
       {"tagflow, 2 ranks", [&] { return track.run_exact(mpirun + track.ours() + one_worker); }},
       {"hand-written, 2 ranks", [&] { return track.run_exact(mpirun + track.peer("mpi")); }}},
      setting.rounds);
  Section section{"mjpeg", fmt::format("{}, {} frames, whole processes", clip.name, frames),
                  rates(timings, static_cast<double>(frames), "frames")};
  section.figures.push_back(speedup(timings[0], timings[1], 2.0));
  section.figures.push_back(speedup(timings[0], timings[2], 0.95));
  section.figures.push_back(speedup(timings[3], timings[4], 0.95));
  return section;
}

}  // namespace tagflow::bench
