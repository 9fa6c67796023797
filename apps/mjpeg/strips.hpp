#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/media/frame.hpp>
#include <tagflow/media/jpeg_frame.hpp>

#include <cstddef>
#include <vector>

#include "mjpeg/compressor.hpp"
#include "mjpeg/encoder_settings.hpp"

// One frame, encoded in pieces. A restart marker resets all that JPEG carries from one MCU to the
// next, so with one after every row of MCUs, the pieces join to exactly the bytes of a single pass.

namespace tagflow::mjpeg {

/// Whole rows of MCUs from one frame.
struct Strip {
  media::Frame pixels;
  /// Where it starts in the frame, in pixels.
  int first_row = 0;
  int frame_height = 0;

  std::size_t byte_size() const noexcept { return pixels.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(pixels, first_row, frame_height);
  }
};

/// A strip's share of its frame's JPEG file.
struct EncodedStrip {
  /// The format of the whole picture.
  media::VideoFormat format;
  Buffer bytes;

  std::size_t byte_size() const noexcept { return bytes.size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(format, bytes);
  }
};

/// Cuts `frame` into `parts` strips that share its memory and are as even as can be, or into one
/// for each row of MCUs if those are fewer. Throws std::invalid_argument unless `parts` is
/// positive, and std::runtime_error if JPEG cannot hold the frame.
std::vector<Strip> split_into_strips(const media::Frame& frame, int parts);

/// Encodes strips of any frames in any order. It reuses its memory, so make one for each worker.
class StripEncoder {
 public:
  /// Writes a restart marker after every row of MCUs, whatever `settings` say.
  explicit StripEncoder(const EncoderSettings& settings);

  EncodedStrip operator()(const Strip& strip);

 private:
  Compressor compressor_;
};

/// Joins all strips of one frame, given from the top down.
/// Throws std::invalid_argument if there are none.
media::JpegFrame join_strips(const std::vector<EncodedStrip>& strips);

}  // namespace tagflow::mjpeg
