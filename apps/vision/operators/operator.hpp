#pragma once

#include <tagflow/media/frame.hpp>

#include <cstdint>
#include <string>
#include <vector>

namespace tagflow::vision {

/// One step of a filter, from a full-range grey frame to another.
struct Operator {
  enum class Kind : std::uint8_t {
    gamma,
    invert,
    threshold,
    gauss,
    median,
    sobel,
    sharpen,
    erode,
    dilate,
    equalise,
  };

  Kind kind = Kind::invert;
  /// An exponent, a level, a sigma or the side of a square, as its kind needs.
  double argument = 0;

  /// How many rows above and below a pixel its result depends on.
  int radius() const;

  /// Whether it depends on the whole picture, and so cannot work on a tile.
  bool is_global() const noexcept { return kind == Kind::equalise; }

  /// Takes `grey` for the whole picture.
  media::Frame operator()(const media::Frame& grey) const;
};

/// Reads a list such as `gauss:2,sobel,threshold:40`. Throws std::invalid_argument, with the
/// reason.
std::vector<Operator> parse_operators(const std::string& list);

}  // namespace tagflow::vision
