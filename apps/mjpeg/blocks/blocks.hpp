#pragma once

// The sequential functions of the encoder that has a kernel instance for each block.

#include <tagflow/media/frame.hpp>
#include <tagflow/media/jpeg_frame.hpp>
#include <tagflow/skeletons/fields/array.hpp>

#include <array>
#include <cstdint>
#include <span>

#include "mjpeg/jpeg_geometry.hpp"
#include "mjpeg/libjpeg_context.hpp"

namespace tagflow::mjpeg {

/// One over the step of each coefficient.
struct BlockQuantiser {
  std::array<float, block_area> reciprocals{};
};

/// The JPEG standard's example table for `plane`, as libjpeg scales it.
/// Throws std::invalid_argument if the quality is not from 1 to 100.
BlockQuantiser standard_quantiser(int plane, int quality);

/// The blocks of a plane in full range, row by row, each with its 64 samples. There are none if the
/// frame has no such plane. Throws std::runtime_error if JPEG cannot hold the frame.
fields::Array<std::uint8_t, 2> cut_into_blocks(const media::Frame& frame, int plane);

/// Transforms and quantises one block. Both spans have 64 elements.
void transform_block(std::span<const std::uint8_t> samples, const BlockQuantiser& quantiser,
                     std::span<std::int16_t> coefficients);

/// Has libjpeg-turbo code the blocks of a picture. Not thread-safe.
class BlockCoder {
 public:
  using Planes = std::array<std::span<const std::int16_t>, 3>;

  /// `quality` is the one that the blocks were quantised for.
  media::JpegFrame operator()(media::VideoFormat format, int quality, const Planes& planes);

 private:
  LibjpegContext context_;
};

}  // namespace tagflow::mjpeg
