#include "sift/detection/refinement.hpp"

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <optional>
#include <utility>

namespace tagflow::sift {
namespace {

constexpr int most_fits = 5;

/// Along x, y and the layers.
struct Triple {
  double x;
  double y;
  double layer;
};

double dot(const Triple& left, const Triple& right) {
  return (left.x * right.x) + (left.y * right.y) + (left.layer * right.layer);
}

Triple cross(const Triple& left, const Triple& right) {
  return {(left.y * right.layer) - (left.layer * right.y),
          (left.layer * right.x) - (left.x * right.layer), (left.x * right.y) - (left.y * right.x)};
}

/// The differences of Gaussians around a sample, to the second order.
struct Quadratic {
  double value;
  Triple slope;
  // The rows of the Hessian.
  Triple x;
  Triple y;
  Triple layer;
};

Quadratic fit_at(const BlurredTile& blurred, const Sample& centre) {
  const auto at = [&](int right, int down, int up) -> double {
    return blurred.difference(centre.layer + up, centre.x + right, centre.y + down);
  };
  const double value = at(0, 0, 0);
  const double xx = at(1, 0, 0) + at(-1, 0, 0) - (2 * value);
  const double yy = at(0, 1, 0) + at(0, -1, 0) - (2 * value);
  const double ll = at(0, 0, 1) + at(0, 0, -1) - (2 * value);
  const double xy = (at(1, 1, 0) - at(-1, 1, 0) - at(1, -1, 0) + at(-1, -1, 0)) / 4;
  const double xl = (at(1, 0, 1) - at(-1, 0, 1) - at(1, 0, -1) + at(-1, 0, -1)) / 4;
  const double yl = (at(0, 1, 1) - at(0, -1, 1) - at(0, 1, -1) + at(0, -1, -1)) / 4;
  return {.value = value,
          .slope = {(at(1, 0, 0) - at(-1, 0, 0)) / 2, (at(0, 1, 0) - at(0, -1, 0)) / 2,
                    (at(0, 0, 1) - at(0, 0, -1)) / 2},
          .x = {xx, xy, xl},
          .y = {xy, yy, yl},
          .layer = {xl, yl, ll}};
}

/// Where the slope vanishes, by Cramer's rule. It is not finite if there is no such place.
Triple offset_of_peak(const Quadratic& fit) {
  const double determinant = dot(fit.x, cross(fit.y, fit.layer));
  return {-dot(fit.slope, cross(fit.y, fit.layer)) / determinant,
          -dot(fit.slope, cross(fit.layer, fit.x)) / determinant,
          -dot(fit.slope, cross(fit.x, fit.y)) / determinant};
}

/// False for an offset that is not a number.
bool is_shorter_than(const Triple& offset, double limit) {
  return std::abs(offset.x) < limit && std::abs(offset.y) < limit && std::abs(offset.layer) < limit;
}

struct Peak {
  Sample nearest;
  Quadratic fit;
  Triple offset;
};

/// Moves from sample to sample until the peak is nearer to that one than to any other.
std::optional<Peak> find_peak(const BlurredTile& blurred, const Sample& start) {
  const Rectangle allowed = Rectangle{start.x, start.y, start.x + 1, start.y + 1}
                                .grown(longest_move)
                                .within(blurred.tile.octave.bounds.grown(-keypoint_border));
  Sample sample = start;
  for (int fits = 0; fits < most_fits; ++fits) {
    const Quadratic fit = fit_at(blurred, sample);
    const Triple offset = offset_of_peak(fit);
    if (is_shorter_than(offset, 0.5)) {
      return Peak{sample, fit, offset};
    }
    if (!is_shorter_than(offset, allowed.width() + allowed.height() + searched_layers)) {
      break;
    }
    sample.x += static_cast<int>(std::lround(offset.x));
    sample.y += static_cast<int>(std::lround(offset.y));
    sample.layer += static_cast<int>(std::lround(offset.layer));
    if (!allowed.contains(sample.x, sample.y) || sample.layer < 1 ||
        sample.layer > searched_layers) {
      break;
    }
  }
  return std::nullopt;
}

/// The ratio of the principal curvatures follows from the trace and the determinant. A saddle,
/// whose determinant is negative, counts as an edge too.
bool lies_on_edge(const Quadratic& fit, double ratio) {
  const double trace = fit.x.x + fit.y.y;
  const double determinant = (fit.x.x * fit.y.y) - (fit.x.y * fit.x.y);
  return trace * trace * ratio >= (ratio + 1) * (ratio + 1) * determinant;
}

OctavePoint point_at(const Peak& peak) {
  const double height = peak.fit.value + (dot(peak.fit.slope, peak.offset) / 2);
  return {.nearest = peak.nearest,
          .x = static_cast<float>(peak.nearest.x + peak.offset.x),
          .y = static_cast<float>(peak.nearest.y + peak.offset.y),
          .sigma = static_cast<float>(sigma_at(peak.nearest.layer + peak.offset.layer)),
          .contrast = static_cast<float>(std::abs(height) / 255)};
}

}  // namespace

PointSet<OctavePoint> refine(PointSet<Sample> extrema, const DetectorSettings& settings) {
  const Rectangle& core = extrema.blurred.tile.core;
  std::vector<OctavePoint> points;
  for (const Sample& extremum : extrema.points) {
    const std::optional<Peak> peak = find_peak(extrema.blurred, extremum);
    if (!peak || !core.contains(peak->nearest.x, peak->nearest.y) ||
        lies_on_edge(peak->fit, settings.edge_threshold)) {
      continue;
    }
    const OctavePoint point = point_at(*peak);
    if (point.contrast * searched_layers >= settings.contrast_threshold) {
      points.push_back(point);
    }
  }
  // Several extrema may lead to one peak.
  std::ranges::sort(points, {}, &OctavePoint::nearest);
  const auto repeated = std::ranges::unique(points, {}, &OctavePoint::nearest);
  points.erase(repeated.begin(), repeated.end());
  return {std::move(extrema.blurred), std::move(points)};
}

}  // namespace tagflow::sift
