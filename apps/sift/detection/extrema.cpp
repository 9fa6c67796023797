#include "sift/detection/extrema.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sift/detection/extrema.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "sift/detection/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tagflow::sift::HWY_NAMESPACE {
namespace {

/// One row of one layer of the differences, which also reaches the rows around it.
class DifferenceRow {
 public:
  DifferenceRow(const BlurredTile& blurred, int layer, int x, int y)
      : lower_(blurred.layer(layer).at(x, y)),
        upper_(blurred.layer(layer + 1).at(x, y)),
        lower_stride_(blurred.layer(layer).stride()),
        upper_stride_(blurred.layer(layer + 1).stride()) {}

  HWY_INLINE Floats at(std::ptrdiff_t x, std::ptrdiff_t rows_down = 0) const {
    return load(upper_ + (rows_down * upper_stride_) + x) -
           load(lower_ + (rows_down * lower_stride_) + x);
  }

 private:
  const float* lower_;
  const float* upper_;
  std::ptrdiff_t lower_stride_;
  std::ptrdiff_t upper_stride_;
};

/// The highest and the lowest of the neighbours seen so far.
struct Envelope {
  Floats highest;
  Floats lowest;

  HWY_INLINE void include(Floats neighbours) {
    highest = simd::Max(highest, neighbours);
    lowest = simd::Min(lowest, neighbours);
  }

  HWY_INLINE void include_square(const DifferenceRow& row, std::ptrdiff_t x) {
    for (std::ptrdiff_t down = -1; down <= 1; ++down) {
      include(row.at(x - 1, down));
      include(row.at(x, down));
      include(row.at(x + 1, down));
    }
  }

  HWY_INLINE auto is_reached_by(Floats centres) const {
    return simd::Or(centres >= highest, centres <= lowest);
  }
};

/// Adds the extrema from `first` to the column before `right`.
void search_row(const BlurredTile& blurred, Sample first, int right, float least,
                std::vector<Sample>& extrema) {
  const DifferenceRow finer(blurred, first.layer - 1, first.x, first.y);
  const DifferenceRow row(blurred, first.layer, first.x, first.y);
  const DifferenceRow coarser(blurred, first.layer + 1, first.x, first.y);
  for (int x = aligned_column(first.x) - first.x; first.x + x < right; x += lanes()) {
    const Floats centres = row.at(x);
    Envelope envelope{all(least), all(-least)};
    if (simd::AllFalse(FloatTag(), envelope.is_reached_by(centres))) {
      continue;
    }
    // The six nearest neighbours rule out nearly every vector.
    envelope.include(row.at(x - 1));
    envelope.include(row.at(x + 1));
    envelope.include(row.at(x, -1));
    envelope.include(row.at(x, 1));
    envelope.include(finer.at(x));
    envelope.include(coarser.at(x));
    if (simd::AllFalse(FloatTag(), envelope.is_reached_by(centres))) {
      continue;
    }
    envelope.include_square(finer, x);
    envelope.include_square(row, x);
    envelope.include_square(coarser, x);
    std::array<std::int32_t, widest_vector> found{};
    const std::size_t count =
        simd::CompressStore(simd::Iota(IntegerTag(), first.x + x),
                            simd::RebindMask(IntegerTag(), envelope.is_reached_by(centres)),
                            IntegerTag(), found.data());
    for (const std::int32_t column : std::span(found).first(count)) {
      if (column >= first.x && column < right) {
        extrema.push_back({.layer = first.layer, .y = first.y, .x = column});
      }
    }
  }
}

std::vector<Sample> search_area(const BlurredTile& blurred, const Rectangle& area, float least) {
  std::vector<Sample> extrema;
  for (int y = area.top; y < area.bottom; ++y) {
    for (int layer = 1; layer <= searched_layers; ++layer) {
      search_row(blurred, {.layer = layer, .y = y, .x = area.left}, area.right, least, extrema);
    }
  }
  return extrema;
}

}  // namespace
}  // namespace tagflow::sift::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::sift {

HWY_EXPORT(search_area);

PointSet<Sample> find_extrema(BlurredTile blurred, const DetectorSettings& settings) {
  const Tile& tile = blurred.tile;
  const Rectangle area =
      tile.core.grown(longest_move).within(tile.octave.bounds.grown(-keypoint_border));
  const float whole_levels = std::floor(255 * settings.contrast_threshold / searched_layers / 2);
  // Without a floor, the rounding errors in a flat area would make an extremum of every sample.
  const float least = std::max(whole_levels, 0.001F);
  std::vector<Sample> extrema = HWY_DYNAMIC_DISPATCH(search_area)(blurred, area, least);
  return {std::move(blurred), std::move(extrema)};
}

}  // namespace tagflow::sift
#endif
