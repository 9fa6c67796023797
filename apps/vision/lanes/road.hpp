#pragma once

#include <array>
#include <cstdint>

namespace tagflow::vision {

enum class Side : std::uint8_t { left, right };

/// The part of a frame in which lines are looked for: all its rows from `top` on.
struct RoadArea {
  int width = 0;
  int height = 0;
  int top = 0;

  /// From 0 in the frame's last row to 1 in row `top`.
  double distance_at(double y) const noexcept {
    return height - 1 > top ? (height - 1 - y) / (height - 1 - top) : 0;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(width, height, top);
  }
};

/// A painted line's x, as a share of the frame's width, by its distance.
struct LaneLine {
  using Terms = std::array<double, 3>;

  /// Each is one thing that a car does: move sideways, turn, and meet a bend. On a flat road,
  /// they go by how far below the horizon a row is, which is taken to lie a little beyond the area.
  static Terms terms_at(double distance) noexcept {
    constexpr double beyond = 0.15;
    const double below_horizon = 1 + beyond - distance;
    return {below_horizon, 1, beyond / below_horizon};
  }

  static LaneLine straight(double nearest_x, double furthest_x) noexcept {
    const double sideways = nearest_x - furthest_x;
    return {{sideways, nearest_x - (terms_at(0)[0] * sideways), 0}};
  }

  /// The line with that last factor which is the same near the car.
  LaneLine with_bend(double bend) const noexcept {
    constexpr double near = 0.4;
    const double added = bend - factors[2];
    const double sideways = added * (terms_at(near)[2] - terms_at(0)[2]) / near;
    const double turn = -(sideways * terms_at(0)[0]) - (added * terms_at(0)[2]);
    return {{factors[0] + sideways, factors[1] + turn, bend}};
  }

  double x_at(double distance) const noexcept {
    const Terms terms = terms_at(distance);
    return (factors[0] * terms[0]) + (factors[1] * terms[1]) + (factors[2] * terms[2]);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(factors);
  }

  Terms factors{};
};

/// The middle of a bright stripe in one row, in the terms of a LaneLine.
struct Mark {
  Side side = Side::left;
  double x = 0;
  double distance = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(side, x, distance);
  }
};

}  // namespace tagflow::vision
