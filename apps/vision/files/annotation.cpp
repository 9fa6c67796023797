#include "vision/files/annotation.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include "sketch/canvas.hpp"

namespace tagflow::vision {
namespace {

/// Shows up well at any size of frame.
int bold_pen_for(const media::Frame& frame) {
  return 1 + (frame.format().height / 240);
}

}  // namespace

media::Frame annotate(const media::Frame& frame, const Regions& regions) {
  sketch::Canvas canvas(frame);
  for (const Region& region : regions) {
    canvas.outline(region.box, sketch::green);
    canvas.wheel(region.centroid(), 1, 0, sketch::red);
  }
  return std::move(canvas).finished();
}

media::Frame annotate(const media::Frame& frame, const Segments& segments) {
  sketch::Canvas canvas(frame);
  const int width = frame.format().width;
  const Label* label = segments.labels.data();
  for (int y = 0; y < frame.format().height; ++y) {
    for (int x = 0; x < width; ++x, ++label) {
      if ((x > 0 && label[-1] != *label) || (y > 0 && label[-width] != *label)) {
        canvas.fill({x, y, x + 1, y + 1}, sketch::yellow);
      }
    }
  }
  return std::move(canvas).finished();
}

media::Frame annotate(const media::Frame& frame, const TrackedObjects& objects) {
  constexpr std::array inks{sketch::blue, sketch::green, sketch::yellow, sketch::red};
  constexpr double frames_ahead = 5;
  const int pen = bold_pen_for(frame);
  sketch::Canvas canvas(frame);
  for (const auto& [id, box, velocity, is_hidden] : objects) {
    const sketch::Ink ink = inks[id % inks.size()];
    const Point centre = centre_of(box);
    canvas.set_pen_width(is_hidden ? 1 : pen);
    canvas.outline(box, ink);
    canvas.line(centre,
                {centre.x + (frames_ahead * velocity.x), centre.y + (frames_ahead * velocity.y)},
                ink);
    canvas.set_pen_width(2 * pen);
    canvas.number(id, box.left, std::max(box.top - (12 * pen), 0), ink);
  }
  return std::move(canvas).finished();
}

media::Frame annotate(const media::Frame& frame, const Lane& lane) {
  sketch::Canvas canvas(frame);
  for (const Rectangle& window : lane.windows) {
    canvas.outline(window, sketch::blue);
  }
  canvas.set_pen_width(bold_pen_for(frame));
  for (const std::vector<Point>& line : lane.lines) {
    for (std::size_t next = 1; next < line.size(); ++next) {
      canvas.line(line[next - 1], line[next], sketch::red);
    }
  }
  return std::move(canvas).finished();
}

}  // namespace tagflow::vision
