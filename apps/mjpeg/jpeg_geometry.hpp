#pragma once

#include <tagflow/media/video_format.hpp>

#include <cstddef>

namespace tagflow::mjpeg {

/// The side of a block of samples that JPEG transforms together.
inline constexpr int block_size = 8;
inline constexpr std::size_t block_area = 64;

/// The greatest width or height that libjpeg takes.
inline constexpr int largest_side = 65500;

/// The pixel rows in one row of MCUs (minimum coded units): those of one row of chroma blocks.
constexpr int mcu_height(const media::VideoFormat& format) noexcept {
  return block_size * format.rows_per_sample(1);
}

constexpr int mcu_row_count(const media::VideoFormat& format) noexcept {
  return (format.height + mcu_height(format) - 1) / mcu_height(format);
}

/// The width of a plane, rounded up to whole blocks.
constexpr int padded_width(const media::VideoFormat& format, int plane) noexcept {
  return (format.plane_width(plane) + block_size - 1) / block_size * block_size;
}

/// The format that a frame of `format` decodes to.
constexpr media::VideoFormat as_encoded(media::VideoFormat format) noexcept {
  format.range = media::ColourRange::full;
  format.matrix = media::ColourMatrix::bt601;
  return format;
}

/// Throws std::runtime_error if a frame of `format` has no pixels or is too large for JPEG.
void check_fits_jpeg(const media::VideoFormat& format);

}  // namespace tagflow::mjpeg
