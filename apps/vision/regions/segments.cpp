#include "vision/regions/segments.hpp"

#include <algorithm>
#include <limits>
#include <span>
#include <utility>

namespace tagflow::vision {
namespace {

/// Returns the segments' levels in their new order.
std::vector<Levels> renumber_by_first_pixel(SegmentedBlock& picture) {
  constexpr Label unmet = std::numeric_limits<Label>::max();
  std::vector<Label> places(picture.segments.size(), unmet);
  std::vector<Levels> ordered;
  for (Label& label : picture.labels) {
    if (places[label] == unmet) {
      places[label] = static_cast<Label>(ordered.size());
      ordered.push_back(picture.segments[label]);
    }
    label = places[label];
  }
  return ordered;
}

/// `above` is null for the first row.
void measure_row(const Label* row, const Label* above, int width, int y, Regions& regions) {
  for (int left = 0, right = 0; left < width; left = right) {
    const Label label = row[left];
    while (right < width && row[right] == label) {
      ++right;
    }
    regions[label].add(Region::of_run(left, right, y));
    if (above != nullptr) {
      regions[label].perimeter -= 2 * std::count(above + left, above + right, label);
    }
  }
}

}  // namespace

Segments measure_segments(SegmentedBlock picture) {
  const std::vector<Levels> levels = renumber_by_first_pixel(picture);
  Segments segments{picture.format, Regions(levels.size()), {}, std::move(picture.labels)};
  segments.format.height = picture.area.height();
  const int width = picture.area.width();
  const Label* row = segments.labels.data();
  for (int y = 0; y < picture.area.height(); ++y, row += width) {
    measure_row(row, y == 0 ? nullptr : row - width, width, y, segments.regions);
  }
  for (std::size_t label = 0; label < levels.size(); ++label) {
    const std::int64_t area = segments.regions[label].area;
    segments.levels.push_back(static_cast<std::uint8_t>((levels[label].sum + (area / 2)) / area));
  }
  return segments;
}

media::Frame paint_segments(const Segments& segments) {
  media::Frame painted(segments.format);
  const media::PlaneView pixels = painted.edit_plane(0);
  auto label = segments.labels.begin();
  for (int y = 0; y < pixels.height(); ++y) {
    std::ranges::generate(pixels.row(y), [&] { return segments.levels[*label++]; });
  }
  return painted;
}

}  // namespace tagflow::vision
