#pragma once

#include <tagflow/media/frame.hpp>
#include <tagflow/media/video_format.hpp>

#include <cstdint>
#include <span>

#include "ffmpeg/objects.hpp"
#include "ffmpeg/pixel_converter.hpp"

namespace tagflow::media::detail {

/// Encodes each frame by itself, with libavcodec.
class Encoder {
 public:
  /// `codec` must be one that gives a packet for each frame at once.
  Encoder(AVCodecID codec, const VideoFormat& format);

  /// The same, in a pixel format of the caller's choice, which the codec must take.
  Encoder(AVCodecID codec, const VideoFormat& format, AVPixelFormat pixel_format);

  /// What a container must say about the packets.
  Owned<AVCodecParameters> parameters() const;

  /// Returns the frame's packet, which lasts until the next call.
  std::span<const std::uint8_t> encode(const Frame& frame);
  std::span<const std::uint8_t> encode(Owned<AVFrame> picture);

 private:
  /// The nearest format that the codec takes.
  VideoFormat coded_format_;
  PixelConverter converter_;
  Owned<AVCodecContext> encoder_;
  Owned<AVPacket> packet_ = own(av_packet_alloc());
  std::int64_t frames_encoded_ = 0;
};

}  // namespace tagflow::media::detail
