#pragma once

#include <tagflow/media/frame.hpp>
#include <tagflow/media/jpeg_frame.hpp>

#include "mjpeg/compressor.hpp"
#include "mjpeg/encoder_settings.hpp"

namespace tagflow::mjpeg {

/// Encodes whole frames. It reuses its memory, so make one for each worker and keep it.
class JpegEncoder {
 public:
  /// Throws std::invalid_argument if the quality is not from 1 to 100.
  explicit JpegEncoder(const EncoderSettings& settings) : compressor_(settings) {}

  /// Returns a full-range BT.601 picture that depends on nothing but `frame` and the settings.
  /// Throws std::runtime_error if JPEG cannot hold the frame.
  media::JpegFrame operator()(const media::Frame& frame);

 private:
  Compressor compressor_;
};

}  // namespace tagflow::mjpeg
