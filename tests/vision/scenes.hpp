#pragma once

#include <opencv2/core.hpp>
#include <tagflow/media/frame.hpp>

#include <vector>

// Drawn videos, in which the truth is known. All are 640x360, and have a camera's noise.

namespace tagflow::testing {

/// A box that moves at a steady speed, unless it stops.
struct Mover {
  cv::Rect2d start;
  cv::Point2d velocity;
  /// Y, Cb and Cr.
  cv::Scalar colour;
  int stops_at = 1'000'000;

  cv::Rect box_at(int frame) const;
};

struct Exposure {
  double gain = 1;
  double offset = 0;
};

/// A textured yard.
media::Frame film_yard(const std::vector<Mover>& movers, int frame, Exposure exposure = {});

/// A flat road with lines a lane apart, seen in perspective. Line 0 is left of the first lane.
struct RoadView {
  /// Of the camera, in lanes right of the first one's middle.
  double offset = 0;
  /// To the right.
  double bend = 0;
  /// In dashes.
  double travelled = 0;
  double light = 1;
  bool has_paint = true;

  /// Where that line is in a row.
  double x_of(int line, double y) const;
};

/// Line -1 is solid yellow, line 2 is solid white, and those between are dashed.
media::Frame film_road(const RoadView& view, int frame);

}  // namespace tagflow::testing
