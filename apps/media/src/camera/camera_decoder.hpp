#pragma once

#include <linux/videodev2.h>

#include "ffmpeg/objects.hpp"

namespace tagflow::media::detail {

/// Turns each of a camera's packets into a picture, whatever became of the packets before it.
class CameraDecoder {
 public:
  /// Throws if the pixel format is not one that is read.
  explicit CameraDecoder(const v4l2_pix_format& pixels);

  /// The picture has the camera's size, and may share the packet's memory.
  /// Throws std::runtime_error if the packet is damaged.
  Owned<AVFrame> decode(const AVPacket& packet);

 private:
  Owned<AVFrame> decompress(const AVPacket& packet);
  Owned<AVFrame> view_as_picture(const AVPacket& packet) const;

  v4l2_pix_format pixels_;
  /// AV_PIX_FMT_NONE for JPEG.
  AVPixelFormat raw_format_;
  /// Null until it is needed, and after damage.
  Owned<AVCodecContext> jpeg_decoder_;
};

}  // namespace tagflow::media::detail
