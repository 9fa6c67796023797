#pragma once

#include <tagflow/media/frame.hpp>

#include <cstdint>
#include <memory>
#include <span>

#include "mjpeg/encoder_settings.hpp"

namespace tagflow::mjpeg {

/// libjpeg-turbo's compressor and its buffers, kept from one picture to the next. Not thread-safe.
class Compressor {
 public:
  /// Throws std::invalid_argument if the quality is not from 1 to 100.
  explicit Compressor(const EncoderSettings& settings);

  Compressor(Compressor&& other) noexcept;
  Compressor& operator=(Compressor&& other) noexcept;
  ~Compressor();

  /// Returns a baseline JPEG file, which the caller may edit and which lasts until the next call.
  /// Throws std::runtime_error if JPEG cannot hold the frame.
  std::span<std::uint8_t> compress(const media::Frame& frame);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tagflow::mjpeg
