#include <fmt/core.h>
#include <tagflow/media/video_reader.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ranges>
#include <stdexcept>

#include "bench/mjpeg/benches.hpp"

namespace tagflow::bench {
namespace {

struct Encoding {
  std::uintmax_t bytes = 0;
  /// Over all samples of all planes, in decibels.
  double psnr = 0;
};

double squared_error(media::PlaneView<const std::uint8_t> left,
                     media::PlaneView<const std::uint8_t> right) {
  std::int64_t sum = 0;
  for (int y = 0; y < left.height(); ++y) {
    for (int x = 0; x < left.width(); ++x) {
      const std::int64_t error = left(x, y) - right(x, y);
      sum += error * error;
    }
  }
  return static_cast<double>(sum);
}

Encoding measure(const std::filesystem::path& file, const Clip& clip) {
  media::VideoReader reader(file);
  double error = 0;
  double samples = 0;
  for (const media::Frame& original : clip.frames) {
    const std::optional<media::Frame> decoded = reader.read();
    if (!decoded || decoded->format().layout != original.format().layout) {
      throw std::runtime_error("an encoder lost frames, or changed their layout");
    }
    for (int plane = 0; plane < original.format().plane_count(); ++plane) {
      error += squared_error(original.plane(plane), decoded->plane(plane));
      samples += original.format().plane_width(plane) * original.format().plane_height(plane);
    }
  }
  return {.bytes = std::filesystem::file_size(file),
          .psnr = 10 * std::log10(255.0 * 255.0 * samples / error)};
}

}  // namespace

Section compare_size(const Clip& clip, const Setting& setting) {
  const std::filesystem::path output = setting.scratch / "sized.avi";
  const auto encode = [&](const Command& command) {
    run_timed(command, setting.scratch / "log");
    return measure(output, clip);
  };
  const auto encode_at = [&](int quality) {
    return encode(tagflow_mjpeg(clip.path, output) +
                  Command{"--tune", "psnr", "--quality", std::to_string(quality)});
  };
  const Encoding theirs = encode(ffmpeg_mjpeg(clip.path, output));
  const auto qualities = std::views::iota(1, 100);
  const int quality = *std::ranges::partition_point(
      qualities, [&](int candidate) { return encode_at(candidate).psnr < theirs.psnr; });
  const Encoding ours = encode_at(quality);

  const double ratio = static_cast<double>(ours.bytes) / static_cast<double>(theirs.bytes);
  return {"mjpeg",
          fmt::format("{}, --tune psnr --quality {} against ffmpeg -q:v 3", clip.name, quality),
          {{.name = "PSNR", .value = ours.psnr, .unit = "dB", .at_least = theirs.psnr},
           {.name = "size", .value = ratio, .unit = "of ffmpeg's", .at_most = 1}}};
}

}  // namespace tagflow::bench
