#pragma once

#include <tagflow/media/frame.hpp>

#include <array>
#include <cstdint>
#include <utility>

#include "sketch/point.hpp"
#include "sketch/rectangle.hpp"

namespace tagflow::sketch {

/// Y, Cb and Cr.
using Ink = std::array<std::uint8_t, 3>;

inline constexpr Ink blue{150, 190, 40};
inline constexpr Ink green{150, 44, 21};
inline constexpr Ink red{81, 90, 240};
inline constexpr Ink yellow{220, 16, 146};

/// A 4:4:4 frame to draw on. What falls outside it is left out.
class Canvas {
 public:
  /// Black, and otherwise of that format.
  explicit Canvas(media::VideoFormat format);
  /// Shows `picture`.
  explicit Canvas(const media::Frame& picture);

  /// `picture` must fit, and have the canvas's range.
  void paste(const media::Frame& picture, int left);

  /// For lines, in pixels. It is 1 at first.
  void set_pen_width(int width) noexcept { pen_width_ = width; }

  void fill(const Rectangle& area, Ink ink);
  void line(Point from, Point to, Ink ink);
  void outline(const Rectangle& area, Ink ink);
  /// A circle with a spoke at `angle`.
  void wheel(Point centre, double radius, double angle, Ink ink);
  /// In digits five pen widths high, from that top left corner.
  void number(std::uint64_t value, int left, int top, Ink ink);

  media::Frame finished() && { return std::move(frame_); }

 private:
  void dot(Point point, Ink ink);

  media::Frame frame_;
  int pen_width_ = 1;
};

}  // namespace tagflow::sketch
