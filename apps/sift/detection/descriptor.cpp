#include "sift/detection/descriptor.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <numbers>
#include <numeric>

// Highway compiles this file once for each instruction set.
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sift/detection/descriptor.cpp"
#include <hwy/foreach_target.h>  // Must come before highway.h.

#include <hwy/highway.h>

#include "sift/detection/gradients-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace tagflow::sift::HWY_NAMESPACE {
namespace {

constexpr std::size_t cells = descriptor_cells;
constexpr std::size_t directions = 8;

/// A gradient lies in a **gap** between the centres of four cells, and shares itself among them.
/// Around the outer gaps, some of those cells are not there.
constexpr std::size_t gaps = cells + 1;
constexpr std::size_t corners = 4;

using Values = std::array<float, cells * cells * directions>;

/// A position on a scale, as the step at or before it and the way on to the next.
struct Between {
  Floats step;
  Floats fraction;
};

HWY_INLINE Between between_steps(Floats position) {
  const Floats step = simd::Floor(position);
  return {step, position - step};
}

/// One axis of the turned square, along which a position counts gaps.
class Axis {
 public:
  /// One pixel across, and one down, go so many cells along it.
  Axis(double across, double down)
      : across_(static_cast<float>(across)),
        down_(static_cast<float>(down)),
        middle_shift_(-down / not_zero(across)),
        half_width_(gaps / 2.0 / std::abs(not_zero(across))) {}

  /// The columns of row `y` between which a pixel lies in some gap.
  double left_end(int y) const { return (middle_shift_ * y) - half_width_; }
  double right_end(int y) const { return (middle_shift_ * y) + half_width_; }

  HWY_INLINE Between at(Floats x, Floats y) const {
    const Floats position = (x * all(across_)) + (y * all(down_)) + all(gaps / 2.0F);
    // Rounding may put a pixel just outside. On the rim it adds to no cell.
    return between_steps(simd::Clamp(position, all(0), all(gaps - 0.00001F)));
  }

 private:
  static double not_zero(double value) { return std::abs(value) < 1e-9 ? 1e-9 : value; }

  float across_;
  float down_;
  double middle_shift_;
  double half_width_;
};

/// The square around a keypoint, turned to its direction.
struct Square {
  Axis columns;
  Axis rows;
  float direction;
};

/// How each gradient is shared among the eight bins around it.
struct Shares {
  Shares(const Gradients& gradients, Square square) : count(gradients.count) {
    for (std::size_t i = 0; i < count; i += simd::Lanes(FloatTag())) {
      const Between row = square.rows.at(load(&gradients.x[i]), load(&gradients.y[i]));
      const Between column = square.columns.at(load(&gradients.x[i]), load(&gradients.y[i]));
      const Floats lower = load(&gradients.strength[i]) * row.fraction;
      const Floats upper = load(&gradients.strength[i]) - lower;
      const Floats upper_right = upper * column.fraction;
      const Floats lower_right = lower * column.fraction;
      simd::StoreInterleaved4(upper - upper_right, upper_right, lower - lower_right, lower_right,
                              FloatTag(), &by_corner[corners * i]);
      // The directions of a descriptor go the other way round than a keypoint's.
      const Floats turns = all(square.direction + 1) - load(&gradients.direction[i]);
      const Between direction = between_steps(turns * all(directions));
      const Floats gap = (row.step * all(gaps)) + column.step;
      const Integers wrapped = whole_part(direction.step) & simd::Set(IntegerTag(), directions - 1);
      store(whole_part(gap * all(directions)) + wrapped, &place[i]);
      store(direction.fraction, &for_next_direction[i]);
    }
  }

  alignas(64) std::array<float, corners * Gradients::capacity> by_corner;
  Gradients::Column for_next_direction;
  /// Its gap, and the direction at or before its own.
  std::array<std::int32_t, Gradients::capacity> place;
  std::size_t count;
};

/// Adds all eight shares of a gradient to one place, and only in the end sorts them into cells.
class Accumulator {
 public:
  void add(const Shares& shares) {
    const simd::CappedTag<float, corners> four;
    const std::size_t count = shares.count;
    for (std::size_t i = 0; i < count; ++i) {
      Sums& sums = sums_[static_cast<std::size_t>(shares.place[i])];
      for (std::size_t corner = 0; corner < corners; corner += simd::Lanes(four)) {
        const auto whole = simd::Load(four, &shares.by_corner[(corners * i) + corner]);
        const auto passed_on = whole * simd::Set(four, shares.for_next_direction[i]);
        simd::Store(simd::Load(four, &sums.all[corner]) + whole, four, &sums.all[corner]);
        simd::Store(simd::Load(four, &sums.passed_on[corner]) + passed_on, four,
                    &sums.passed_on[corner]);
      }
    }
  }

  Values values() const {
    Values values;
    for (std::size_t cell = 0; cell < cells * cells; ++cell) {
      const std::size_t upper_left_gap = ((cell / cells) * gaps) + (cell % cells);
      for (std::size_t direction = 0; direction < directions; ++direction) {
        const auto from = [&](std::size_t gap, std::size_t corner) {
          const Sums& own = sums_[(gap * directions) + direction];
          const Sums& before = sums_[(gap * directions) + ((direction - 1) % directions)];
          return own.all[corner] - own.passed_on[corner] + before.passed_on[corner];
        };
        values[(cell * directions) + direction] =
            (from(upper_left_gap, 3) + from(upper_left_gap + 1, 2)) +
            (from(upper_left_gap + gaps, 1) + from(upper_left_gap + gaps + 1, 0));
      }
    }
    return values;
  }

 private:
  /// Of the gradients in one gap and after one direction, by the corner that they go to.
  struct alignas(32) Sums {
    std::array<float, corners> all;
    /// The part that belongs to the next direction.
    std::array<float, corners> passed_on;
  };

  std::array<Sums, gaps * gaps * directions> sums_{};
};

Values sum_gradients(const BlurredTile& blurred, const OctavePoint& point) {
  const double cell_width = sigmas_a_cell * point.sigma;
  const double angle = 2 * std::numbers::pi * point.direction;
  const double cosine = std::cos(angle) / cell_width;
  const double sine = std::sin(angle) / cell_width;
  const Square square{{cosine, sine}, {-sine, cosine}, point.direction};
  GradientWindow window(blurred, point.nearest, descriptor_radius(point.sigma),
                        cell_width * cells / 2);
  const auto column_after = [area = window.area()](double x) HWY_ATTR {
    return static_cast<int>(std::ceil(std::clamp<double>(x, area.left, area.right)));
  };
  const auto columns_in_square = [&](int y) HWY_ATTR {
    return std::pair(column_after(std::max(square.columns.left_end(y), square.rows.left_end(y))),
                     column_after(std::min(square.columns.right_end(y), square.rows.right_end(y))));
  };
  Accumulator accumulator;
  window.measure(columns_in_square, [&](const Gradients& gradients)
                                        HWY_ATTR { accumulator.add(Shares(gradients, square)); });
  return accumulator.values();
}

float length_of(const Values& values) {
  std::array<float, directions> squares{};
  for (std::size_t cell = 0; cell < values.size(); cell += directions) {
    for (std::size_t direction = 0; direction < directions; ++direction) {
      squares[direction] += values[cell + direction] * values[cell + direction];
    }
  }
  return std::sqrt(std::accumulate(squares.begin(), squares.end(), 0.0F));
}

Descriptor describe_point(const BlurredTile& blurred, const OctavePoint& point) {
  Values values = sum_gradients(blurred, point);
  // Light changes the strongest gradients most, so none may count for more than this.
  const float ceiling = 0.2F * length_of(values);
  for (float& value : values) {
    value = std::min(value, ceiling);
  }
  const float scale = 512 / std::max(length_of(values), std::numeric_limits<float>::epsilon());
  Descriptor descriptor;
  std::ranges::transform(values, descriptor.begin(), [scale](float value) {
    return static_cast<std::uint8_t>(std::min(std::nearbyint(value * scale), 255.0F));
  });
  return descriptor;
}

}  // namespace
}  // namespace tagflow::sift::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tagflow::sift {

HWY_EXPORT(describe_point);

Descriptor descriptor_of(const BlurredTile& blurred, const OctavePoint& point) {
  return HWY_DYNAMIC_DISPATCH(describe_point)(blurred, point);
}

}  // namespace tagflow::sift
#endif
