#include "vision/tracking/sighting.hpp"

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <span>

#include "vision/operators/neighbourhoods.hpp"
#include "vision/regions/components.hpp"

namespace tagflow::vision {
namespace {

/// An outline's contrast is measured between a pixel inside it and one so far away.
constexpr int across_outline = 2;

/// Gaps up to twice as wide are closed, as between a car's roof and its bonnet.
constexpr int closing_radius = 3;

media::Frame mask_of_differences(const media::Frame& frame, const media::Frame& background,
                                 int threshold) {
  media::Frame mask(frame.luma().format());
  const media::PlaneView pixels = mask.edit_plane(0);
  std::vector<int> distances(static_cast<std::size_t>(pixels.width()));
  for (int y = 0; y < pixels.height(); ++y) {
    std::ranges::fill(distances, 0);
    for (const int plane : {0, 1, 2}) {
      const std::span seen = frame.plane(plane).row(y);
      const std::span expected = background.plane(plane).row(y);
      for (std::size_t x = 0; x < distances.size(); ++x) {
        distances[x] += std::abs(seen[x] - expected[x]);
      }
    }
    std::ranges::transform(distances, pixels.row(y).begin(), [threshold](int distance) {
      return static_cast<std::uint8_t>(distance > threshold ? 255 : 0);
    });
  }
  return mask;
}

media::Frame cleaned(const media::Frame& mask) {
  const media::Frame opened = dilate(erode(mask, 1), 1);
  media::Frame closed = erode(dilate(opened, closing_radius), closing_radius);
  // That has also closed the gap between an object and the picture's edge.
  const media::PlaneView before = opened.plane(0);
  const media::PlaneView after = closed.edit_plane(0);
  const Rectangle inner = Rectangle{0, 0, after.width(), after.height()}.grown(-closing_radius);
  for (int y = 0; y < after.height(); ++y) {
    for (int x = 0; x < after.width(); ++x) {
      after(x, y) = inner.contains(x, y) ? after(x, y) : before(x, y);
    }
  }
  return closed;
}

/// Reads a 4:4:4 frame.
class Colours {
 public:
  explicit Colours(const media::Frame& frame)
      : planes_{frame.plane(0), frame.plane(1), frame.plane(2)} {}

  int contrast(int x, int y, int other_x, int other_y) const {
    int sum = 0;
    for (const auto& plane : planes_) {
      sum += std::abs(plane(x, y) - plane(other_x, other_y));
    }
    return sum;
  }

  void add_to(Colour& sum, int x, int y) const {
    for (std::size_t plane = 0; plane < sum.size(); ++plane) {
      sum[plane] += planes_[plane](x, y);
    }
  }

 private:
  std::array<media::PlaneView<const std::uint8_t>, 3> planes_;
};

/// Sums over the pixels of a candidate.
class Examination {
 public:
  explicit Examination(const Candidate& candidate)
      : mask_(candidate.mask.plane(0)), seen_(candidate.frame), expected_(candidate.background) {}

  void add(int x, int y) {
    if (mask_(x, y) == 0) {
      return;
    }
    pixels_ += 1;
    seen_.add_to(colour_sum_, x, y);
    add_outline(x, y, x - across_outline, y);
    add_outline(x, y, x + across_outline, y);
    add_outline(x, y, x, y - across_outline);
    add_outline(x, y, x, y + across_outline);
  }

  Colour colour() const {
    return {colour_sum_[0] / pixels_, colour_sum_[1] / pixels_, colour_sum_[2] / pixels_};
  }

  bool finds_ghost() const { return outline_expected_ > 1.5 * outline_seen_; }

 private:
  void add_outline(int x, int y, int outer_x, int outer_y) {
    if (Rectangle{0, 0, mask_.width(), mask_.height()}.contains(outer_x, outer_y) &&
        mask_(outer_x, outer_y) == 0) {
      outline_seen_ += seen_.contrast(x, y, outer_x, outer_y);
      outline_expected_ += expected_.contrast(x, y, outer_x, outer_y);
    }
  }

  media::PlaneView<const std::uint8_t> mask_;
  Colours seen_;
  Colours expected_;
  double pixels_ = 0;
  Colour colour_sum_{};
  double outline_seen_ = 0;
  double outline_expected_ = 0;
};

}  // namespace

std::vector<Candidate> find_candidates(const media::Frame& frame, const media::Frame& background,
                                       int threshold, double least_area) {
  const media::Frame mask = cleaned(mask_of_differences(frame, background, threshold));
  std::vector<Candidate> candidates;
  for (const Region& region : find_components({.rows = mask}).regions) {
    if (static_cast<double>(region.area) >= least_area) {
      const int top = std::max(region.box.top - across_outline, 0);
      const int rows = std::min(region.box.bottom + across_outline, mask.format().height) - top;
      candidates.push_back(
          {region, top, frame.rows(top, rows), background.rows(top, rows), mask.rows(top, rows)});
    }
  }
  return candidates;
}

Sighting examine(const Candidate& candidate) {
  const Rectangle& box = candidate.region.box;
  Examination examination(candidate);
  for (int y = box.top; y < box.bottom; ++y) {
    for (int x = box.left; x < box.right; ++x) {
      examination.add(x, y - candidate.top);
    }
  }
  return {candidate.region, examination.colour(), examination.finds_ghost()};
}

}  // namespace tagflow::vision
