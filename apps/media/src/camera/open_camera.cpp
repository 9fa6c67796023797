#include "camera/open_camera.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <stdexcept>
#include <string>
#include <utility>

#include "ffmpeg/decoding.hpp"
#include "ffmpeg/format_mapping.hpp"

namespace tagflow::media::detail {
namespace {

/// Ten seconds at a common rate. Without a limit, a camera that sends only damage would seem to
/// hang.
constexpr int longest_damage = 300;

VideoFormat format_of(const AVFrame& picture, AVRational frame_rate) {
  const Owned<AVCodecParameters> parameters = own(avcodec_parameters_alloc());
  parameters->width = picture.width;
  parameters->height = picture.height;
  parameters->format = picture.format;
  parameters->color_range = picture.color_range;
  parameters->color_space = picture.colorspace;
  VideoFormat format = nearest_format(*parameters);
  format.frame_rate = from_ffmpeg(frame_rate, format.frame_rate);
  return format;
}

}  // namespace

OpenCamera::OpenCamera(const std::filesystem::path& path, const std::stop_token& stop)
    : device_(path),
      decoder_(device_.pixels()),
      first_picture_(start(stop)),
      format_(format_of(*first_picture_, device_.frame_rate())),
      converter_(format_, to_ffmpeg(format_.layout)) {}

std::optional<Frame> OpenCamera::next_frame(const std::stop_token& stop) {
  Owned<AVFrame> picture =
      first_picture_ != nullptr ? std::move(first_picture_) : next_picture(stop);
  if (picture == nullptr) {
    return std::nullopt;
  }
  return adopt(converter_.convert(std::move(picture)), format_);
}

Owned<AVFrame> OpenCamera::start(const std::stop_token& stop) {
  device_.start();
  Owned<AVFrame> picture = next_picture(stop);
  if (picture == nullptr) {
    throw CancelledError();
  }
  return picture;
}

Owned<AVFrame> OpenCamera::next_picture(const std::stop_token& stop) {
  std::string damage;
  for (int skipped = 0; skipped < longest_damage; ++skipped) {
    const Owned<AVPacket> packet = device_.next_packet(stop);
    if (packet == nullptr) {
      return nullptr;
    }
    try {
      return decoder_.decode(*packet);
    } catch (const std::runtime_error& error) {
      damage = error.what();
    }
  }
  throw std::runtime_error(fmt::format("{} times in a row, {}", longest_damage, damage));
}

}  // namespace tagflow::media::detail
