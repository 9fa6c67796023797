#pragma once

#include <tagflow/media/raster.hpp>

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

// A picture as planes of bytes: one for each channel, or two if it has 16 bits.

namespace tagflow::numbers {

/// `plane` is less than the format's `bytes_per_pixel()`.
std::vector<std::uint8_t> plane_of(const media::Raster& picture, std::size_t plane);

/// Each plane must have a byte for each pixel.
media::Raster join_planes(const media::RasterFormat& format,
                          std::span<const std::vector<std::uint8_t>> planes);

}  // namespace tagflow::numbers
