#include "sift/detection/filters.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sift/detection/filters.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "sift/detection/vectors-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tagflow::sift::HWY_NAMESPACE {
namespace {

/// So many rows are filtered together. Their sums overlap in time, and a vertical pass finds most
/// of its samples in the nearest cache.
constexpr int band_height = 4;

/// The rows of a band, from column 0 on.
template <class Sample>
struct Band {
  Sample* first_row;
  std::ptrdiff_t stride;
};

/// Convolves columns `left` to `right` in one direction, in which neighbours lie `step` apart.
void convolve(Band<const float> source, std::ptrdiff_t step, const Gaussian& gaussian, int left,
              int right, Band<float> target) {
  const int radius = gaussian.radius();
  const float* weights = gaussian.weights();
  for (int x = aligned_column(left); x < right; x += lanes()) {
    const auto row = [&](std::ptrdiff_t number)
                         HWY_ATTR { return source.first_row + (number * source.stride) + x; };
    Floats first = load(row(0)) * all(weights[0]);
    Floats second = load(row(1)) * all(weights[0]);
    Floats third = load(row(2)) * all(weights[0]);
    Floats fourth = load(row(3)) * all(weights[0]);
    for (std::ptrdiff_t distance = 1; distance <= radius; ++distance) {
      const auto pair_around = [&](const float* centre) HWY_ATTR {
        const Floats pair = load(centre - (distance * step)) + load(centre + (distance * step));
        return pair * all(weights[distance]);
      };
      first += pair_around(row(0));
      second += pair_around(row(1));
      third += pair_around(row(2));
      fourth += pair_around(row(3));
    }
    store(first, target.first_row + x);
    store(second, target.first_row + target.stride + x);
    store(third, target.first_row + (2 * target.stride) + x);
    store(fourth, target.first_row + (3 * target.stride) + x);
  }
}

/// Blurs one band after another of the same columns.
class BandBlur {
 public:
  BandBlur(const Gaussian& gaussian, int left, int right)
      : gaussian_(gaussian),
        width_(right - left),
        left_(left - aligned_column(left)),
        halfway_({left_ - gaussian.radius(), 0, left_ + width_ + gaussian.radius(), band_height}) {}

  /// Both bands begin at the aligned column at or before the first one to blur. The source's rows
  /// may be every other one of a plane, in which neighbours lie `step_down` apart.
  void operator()(Band<const float> source, std::ptrdiff_t step_down, Band<float> target) {
    const Rectangle& wider = halfway_.area();
    convolve(source, step_down, gaussian_, wider.left, wider.right,
             {halfway_.edit(0, 0), halfway_.stride()});
    convolve({halfway_.at(0, 0), halfway_.stride()}, 1, gaussian_, left_, left_ + width_, target);
  }

 private:
  const Gaussian& gaussian_;
  int width_;
  int left_;
  Plane halfway_;
};

/// The last band overlaps the one before it, rather than reach past the end.
int band_top(int y, const Rectangle& area) {
  return std::min(y, area.bottom - band_height);
}

void blur_area(const Plane& source, const Gaussian& gaussian, const Rectangle& area,
               Plane& target) {
  BandBlur blur_band(gaussian, area.left, area.right);
  const int x = aligned_column(area.left);
  for (int next = area.top; next < area.bottom; next += band_height) {
    const int y = band_top(next, area);
    blur_band({source.at(x, y), source.stride()}, source.stride(),
              {target.edit(x, y), target.stride()});
  }
}

void blur_and_halve_area(const Plane& source, const Gaussian& gaussian, const Rectangle& area,
                         Plane& target) {
  const Rectangle full_size = area.scaled(2);
  BandBlur blur_band(gaussian, full_size.left, full_size.right);
  Plane even_rows({full_size.left, 0, full_size.right, band_height});
  const int x = aligned_column(full_size.left);
  for (int next = area.top; next < area.bottom; next += band_height) {
    const int y = band_top(next, area);
    blur_band({source.at(x, 2 * y), 2 * source.stride()}, source.stride(),
              {even_rows.edit(x, 0), even_rows.stride()});
    for (int row = 0; row < band_height; ++row) {
      const float* blurred = even_rows.at(full_size.left, row);
      float* halved = target.edit(area.left, y + row);
      for (std::ptrdiff_t column = 0; column < area.width(); ++column) {
        halved[column] = blurred[2 * column];
      }
    }
  }
}

/// A new pixel lies a quarter of the way from the old one that it is part of to the next.
Floats quarter_way(Floats from, Floats to) {
  return (all(0.75F) * from) + (all(0.25F) * to);
}

void enlarge_area(const Plane& source, const Rectangle& area, Plane& target) {
  const int left = aligned_column(area.left);
  for (int y = area.top; y < area.bottom; ++y) {
    const float* near = source.at(left / 2, y / 2);
    const float* far = y % 2 == 0 ? near - source.stride() : near + source.stride();
    const auto column = [&](std::ptrdiff_t x)
                            HWY_ATTR { return quarter_way(load(near + x), load(far + x)); };
    float* enlarged = target.edit(left, y);
    for (std::ptrdiff_t x = 0; 2 * x < area.right - left; x += lanes()) {
      const Floats middle = column(x);
      simd::StoreInterleaved2(quarter_way(middle, column(x - 1)),
                              quarter_way(middle, column(x + 1)), FloatTag(), enlarged + (2 * x));
    }
  }
}

}  // namespace
}  // namespace tagflow::sift::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::sift {

HWY_EXPORT(blur_area);
HWY_EXPORT(blur_and_halve_area);
HWY_EXPORT(enlarge_area);

Gaussian::Gaussian(double from_sigma, double to_sigma) {
  const double variance = (to_sigma * to_sigma) - (from_sigma * from_sigma);
  const auto radius = static_cast<int>(std::lround((8 * std::sqrt(variance)) + 1) / 2);
  const auto height_at = [variance](int x) { return std::exp(-x * x / (2 * variance)); };
  double total = 0;
  for (int x = -radius; x <= radius; ++x) {
    total += height_at(x);
  }
  for (int x = 0; x <= radius; ++x) {
    weights_.push_back(static_cast<float>(height_at(x) / total));
  }
}

void blur(const Plane& source, const Gaussian& gaussian, const Rectangle& area, Plane& target) {
  HWY_DYNAMIC_DISPATCH(blur_area)(source, gaussian, area, target);
}

void blur_and_halve(const Plane& source, const Gaussian& gaussian, const Rectangle& area,
                    Plane& target) {
  HWY_DYNAMIC_DISPATCH(blur_and_halve_area)(source, gaussian, area, target);
}

void enlarge(const Plane& source, const Rectangle& area, Plane& target) {
  HWY_DYNAMIC_DISPATCH(enlarge_area)(source, area, target);
}

Rectangle source_of_enlarged(const Rectangle& area) {
  return Rectangle{area.left / 2, area.top / 2, (area.right + 1) / 2, (area.bottom + 1) / 2}.grown(
      1);
}

}  // namespace tagflow::sift
#endif
