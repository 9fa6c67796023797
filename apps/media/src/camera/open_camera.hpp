#pragma once

#include <tagflow/media/frame.hpp>

#include <filesystem>
#include <optional>
#include <stop_token>

#include "camera/camera_decoder.hpp"
#include "camera/capture_device.hpp"
#include "ffmpeg/pixel_converter.hpp"

namespace tagflow::media::detail {

/// A camera, from its device to whole frames. Its errors do not name the device.
class OpenCamera {
 public:
  /// Waits for a frame, since only that tells how JPEG samples its colour. Throws CancelledError
  /// if `stop` is requested first.
  OpenCamera(const std::filesystem::path& path, const std::stop_token& stop);

  const VideoFormat& format() const noexcept { return format_; }

  /// Skips damaged frames. Returns nothing only if `stop` is requested.
  std::optional<Frame> next_frame(const std::stop_token& stop);

 private:
  Owned<AVFrame> start(const std::stop_token& stop);
  /// Null if `stop` is requested.
  Owned<AVFrame> next_picture(const std::stop_token& stop);

  CaptureDevice device_;
  CameraDecoder decoder_;
  /// Null once it has been given out.
  Owned<AVFrame> first_picture_;
  VideoFormat format_;
  PixelConverter converter_;
};

}  // namespace tagflow::media::detail
