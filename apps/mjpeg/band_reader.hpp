#pragma once

#include <tagflow/media/frame.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "mjpeg/jpeg_geometry.hpp"

namespace tagflow::mjpeg {

/// Presents one plane as libjpeg takes it: a row of MCUs at a time, in full range, and padded to
/// whole blocks with copies of the edge. Samples that are like that already are not copied. Others
/// go through a scratch of one band, which stays in the cache.
class BandReader {
 public:
  /// Returns the starts of the band's rows, which last until the next call.
  std::span<const std::uint8_t*> read(const media::Frame& frame, int plane, int mcu_row);

 private:
  std::array<const std::uint8_t*, std::size_t{2} * block_size> rows_{};
  std::vector<std::uint8_t> scratch_;
};

}  // namespace tagflow::mjpeg
