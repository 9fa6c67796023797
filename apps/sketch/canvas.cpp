#include "sketch/canvas.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>
#include <string>

namespace tagflow::sketch {
namespace {

/// Five rows of three dots, with an octal digit for each row.
constexpr std::array<unsigned, 10> digit_shapes{075557, 026227, 071747, 071717, 055711,
                                                074717, 074757, 071122, 075757, 075717};

}  // namespace

Canvas::Canvas(media::VideoFormat format) {
  format.layout = media::ChromaLayout::yuv444;
  frame_ = media::Frame(format);
  const std::uint8_t black = format.range == media::ColourRange::full ? 0 : 16;
  fill({0, 0, format.width, format.height}, {black, 128, 128});
}

Canvas::Canvas(const media::Frame& picture) : Canvas(picture.format()) {
  paste(picture, 0);
}

void Canvas::paste(const media::Frame& picture, int left) {
  const media::VideoFormat& format = picture.format();
  for (int plane = 0; plane < format.plane_count(); ++plane) {
    const media::PlaneView source = picture.plane(plane);
    const media::PlaneView target = frame_.edit_plane(plane);
    const int shift = format.columns_per_sample(plane) - 1;
    for (int y = 0; y < format.height; ++y) {
      const std::uint8_t* samples = source.row(y / format.rows_per_sample(plane)).data();
      std::uint8_t* pixels = &target(left, y);
      for (int x = 0; x < format.width; ++x) {
        pixels[x] = samples[x >> shift];
      }
    }
  }
}

void Canvas::fill(const Rectangle& area, Ink ink) {
  const Rectangle inside = area.within({0, 0, frame_.format().width, frame_.format().height});
  if (inside.is_empty()) {
    return;
  }
  for (int plane = 0; const std::uint8_t sample : ink) {
    const media::PlaneView samples = frame_.edit_plane(plane++);
    for (int y = inside.top; y < inside.bottom; ++y) {
      std::fill_n(&samples(inside.left, y), inside.width(), sample);
    }
  }
}

void Canvas::line(Point from, Point to, Ink ink) {
  const double longer = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
  const int steps = 1 + static_cast<int>(longer);
  for (int step = 0; step <= steps; ++step) {
    const double way = static_cast<double>(step) / steps;
    dot({std::lerp(from.x, to.x, way), std::lerp(from.y, to.y, way)}, ink);
  }
}

void Canvas::outline(const Rectangle& area, Ink ink) {
  const Rectangle hole = area.grown(-pen_width_);
  fill({area.left, area.top, area.right, hole.top}, ink);
  fill({area.left, hole.bottom, area.right, area.bottom}, ink);
  fill({area.left, area.top, hole.left, area.bottom}, ink);
  fill({hole.right, area.top, area.right, area.bottom}, ink);
}

void Canvas::wheel(Point centre, double radius, double angle, Ink ink) {
  const auto on_rim = [&](double at) {
    return Point{centre.x + (radius * std::cos(at)), centre.y + (radius * std::sin(at))};
  };
  const int steps = 1 + static_cast<int>(2 * std::numbers::pi * radius);
  for (int step = 0; step < steps; ++step) {
    dot(on_rim(2 * std::numbers::pi * step / steps), ink);
  }
  line(centre, on_rim(angle), ink);
}

void Canvas::number(std::uint64_t value, int left, int top, Ink ink) {
  for (const char digit : std::to_string(value)) {
    const unsigned shape = digit_shapes[static_cast<std::size_t>(digit - '0')];
    for (int place = 0; place < 15; ++place) {
      const int x = left + (place % 3 * pen_width_);
      const int y = top + (place / 3 * pen_width_);
      if ((shape >> (14 - place)) % 2 == 1) {
        fill({x, y, x + pen_width_, y + pen_width_}, ink);
      }
    }
    left += 4 * pen_width_;
  }
}

void Canvas::dot(Point point, Ink ink) {
  const int left = static_cast<int>(std::lround(point.x)) - (pen_width_ / 2);
  const int top = static_cast<int>(std::lround(point.y)) - (pen_width_ / 2);
  fill({left, top, left + pen_width_, top + pen_width_}, ink);
}

}  // namespace tagflow::sketch
