#include "vision/scenes.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>

#include "support/matrices.hpp"

namespace tagflow::testing {
namespace {

constexpr int scene_width = 640;
constexpr int scene_height = 360;
constexpr double horizon = 200;
/// In the last row.
constexpr double lane_width = 460;

cv::Mat coloured(const cv::Mat& grey) {
  const cv::Mat none(grey.size(), CV_8U, cv::Scalar(128));
  cv::Mat picture;
  cv::merge(std::vector{grey, none, none}, picture);
  return picture;
}

media::Frame shoot(const cv::Mat& scene, Exposure exposure, int frame) {
  // Each frame has another part of one larger picture of noise, which is quicker than its own.
  constexpr int play = 97;
  static const cv::Mat noise = [] {
    cv::Mat made(scene_height + play, scene_width + play, CV_8U);
    cv::RNG(1).fill(made, cv::RNG::NORMAL, 128, 4);
    return made;
  }();
  media::Frame shot({.width = scene_width,
                     .height = scene_height,
                     .layout = media::ChromaLayout::yuv444,
                     .range = media::ColourRange::full});
  std::vector<cv::Mat> planes;
  cv::split(scene, planes);
  for (int plane = 0; const cv::Mat& levels : planes) {
    const cv::Rect part({(frame * 31 + plane) % play, frame * 53 % play}, scene.size());
    const double offset = plane == 0 ? exposure.offset : 128 * (1 - exposure.gain);
    cv::addWeighted(levels, exposure.gain, noise(part), 1, offset - 128,
                    cv::Mat(scene.size(), CV_8U, shot.edit_plane(plane).data()));
    ++plane;
  }
  return shot;
}

/// From 1 in the last row to 0 at the horizon.
double nearness_of(double y) {
  return (y - horizon) / (scene_height - 1 - horizon);
}

void paint_row(cv::Mat& scene, const RoadView& view, int y) {
  const double nearness = nearness_of(y);
  const bool is_in_dash = std::fmod((1.5 / nearness) + view.travelled, 1) < 0.35;
  for (int line = -1; line <= 2; ++line) {
    const double half_width = 0.02 * lane_width * nearness;
    const cv::Point left(cvRound(view.x_of(line, y) - half_width), y);
    const cv::Point right(cvRound(view.x_of(line, y) + half_width), y);
    if (line == -1 || line == 2 || is_in_dash) {
      cv::line(scene, left, right,
               line == -1 ? cv::Scalar(120, 60, 160) : cv::Scalar(220, 128, 128));
    }
  }
}

}  // namespace

cv::Rect Mover::box_at(int frame) const {
  return start + (velocity * std::min(frame, stops_at));
}

media::Frame film_yard(const std::vector<Mover>& movers, int frame, Exposure exposure) {
  static const cv::Mat yard = coloured((random_texture(scene_width, scene_height, 3) * 0.4) + 60);
  cv::Mat scene = yard.clone();
  for (const Mover& mover : movers) {
    cv::rectangle(scene, mover.box_at(frame), mover.colour, cv::FILLED);
  }
  return shoot(scene, exposure, frame);
}

double RoadView::x_of(int line, double y) const {
  const double nearness = nearness_of(y);
  return (scene_width / 2.0) + ((line - 0.5 - offset) * lane_width * nearness) + (bend / nearness);
}

media::Frame film_road(const RoadView& view, int frame) {
  static const cv::Mat tarmac =
      coloured((random_texture(scene_width, scene_height, 4) * 0.15) + 80);
  cv::Mat scene = tarmac.clone();
  scene.rowRange(0, static_cast<int>(horizon)) = cv::Scalar(170, 155, 105);
  for (int y = static_cast<int>(horizon) + 4; view.has_paint && y < scene_height; ++y) {
    paint_row(scene, view, y);
  }
  return shoot(scene, {.gain = view.light}, frame);
}

}  // namespace tagflow::testing
