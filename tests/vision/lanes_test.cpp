#include <doctest/doctest.h>
#include <tagflow/media/skeletons.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <ranges>
#include <span>
#include <vector>

#include "support/test_data.hpp"
#include "vision/scenes.hpp"
#include "vision/stream_skeletons.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::vision;

namespace {

using Drive = std::function<RoadView(int)>;

std::vector<Lane> lanes_from(const Skeleton auto& frames) {
  std::vector<Lane> lanes;
  Runtime(Options{.workers = 2}).run(pipeline(frames, follow_lane(0.62), collect(lanes)));
  return lanes;
}

std::vector<Lane> lanes_along(const Drive& drive, int frames) {
  const auto film = [&drive](int frame) { return film_road(drive(frame), frame); };
  return lanes_from(pipeline(from(std::views::iota(0, frames)), farm(film)));
}

/// In pixels, over the points that are in view.
double worst_error(const std::vector<Point>& found, const RoadView& view, int line) {
  double worst = found.empty() ? std::numeric_limits<double>::infinity() : 0;
  for (const Point point : found) {
    if (const double truth = view.x_of(line, point.y); truth >= 0 && truth < 640) {
      worst = std::max(worst, std::abs(point.x - truth));
    }
  }
  return worst;
}

void check_lane(const std::vector<Lane>& lanes, const Drive& drive, int first, int end, int lane) {
  for (int frame = first; frame < end; ++frame) {
    CAPTURE(frame);
    const Lane& found = lanes.at(static_cast<std::size_t>(frame));
    CHECK(worst_error(found.lines[0], drive(frame), lane) < 5);
    CHECK(worst_error(found.lines[1], drive(frame), lane + 1) < 5);
    REQUIRE(std::abs(found.offset.value_or(9) - (drive(frame).offset - lane)) < 0.02);
  }
}

}  // namespace

TEST_CASE("dashed lines are followed while the car weaves, the road bends and the light fades") {
  const Drive drive = [](int frame) {
    return RoadView{.offset = 0.15 * std::sin(frame / 15.0),
                    .bend = 3 * std::sin(frame / 25.0),
                    .travelled = frame * 0.09,
                    .light = 1 - (frame / 250.0)};
  };
  const std::vector<Lane> lanes = lanes_along(drive, 150);
  check_lane(lanes, drive, 0, 150, 0);
  const auto area_searched = [&lanes](std::size_t frame) {
    std::size_t area = 0;
    for (const Rectangle& window : lanes[frame].windows) {
      area += window.area();
    }
    return area;
  };
  CHECK(area_searched(1) < area_searched(0) / 4);
}

TEST_CASE("a dashed line is found on a bend") {
  for (const int lane : {-1, 1}) {
    CAPTURE(lane);
    const Drive drive = [lane](int frame) {
      return RoadView{.offset = 1.0 * lane, .bend = 6, .travelled = frame * 0.09};
    };
    check_lane(lanes_along(drive, 40), drive, 15, 40, lane);
  }
}

TEST_CASE("after a change of lane, the new one is followed, to a yellow line too") {
  for (const int lane : {-1, 1}) {
    CAPTURE(lane);
    const Drive drive = [lane](int frame) {
      return RoadView{.offset = lane * std::min(frame / 60.0, 1.0), .travelled = frame * 0.09};
    };
    const std::vector<Lane> lanes = lanes_along(drive, 80);
    check_lane(lanes, drive, 0, 10, 0);
    check_lane(lanes, drive, 50, 80, lane);
  }
}

TEST_CASE("lines are carried over a short gap, given up in a long one, and found again") {
  const Drive drive = [](int frame) {
    return RoadView{.travelled = frame * 0.09, .has_paint = frame < 10 || frame >= 40};
  };
  const std::vector<Lane> lanes = lanes_along(drive, 50);
  check_lane(lanes, drive, 0, 20, 0);
  for (const Lane& lane : std::span(lanes).subspan(25, 15)) {
    CHECK(lane.lines[0].size() + lane.lines[1].size() == 0);
    CHECK_FALSE(lane.offset);
  }
  check_lane(lanes, drive, 43, 50, 0);
}

PUBLIC_DATA_CASE("both lines of a real road are known in every frame, and move smoothly") {
  const std::vector<Lane> lanes =
      lanes_from(media::read_frames(test_data() / "video/road_solid_white_right.mp4"));
  REQUIRE(lanes.size() == 221);
  // The right line is solid, so every point of it must lie within 3 pixels of white paint.
  media::VideoReader reader(test_data() / "video/road_solid_white_right.mp4");
  for (const Lane& lane : lanes) {
    const media::Frame frame = reader.read().value_or(media::Frame());
    CHECK(std::ranges::all_of(lane.lines[1], [&frame](Point point) {
      const std::uint8_t* sample = &frame.plane(0)(cvRound(point.x), cvRound(point.y));
      return *std::max_element(sample - 3, sample + 4) > 140;
    }));
  }
  for (std::size_t frame = 1; frame < lanes.size(); ++frame) {
    CAPTURE(frame);
    CHECK(std::abs(lanes[frame].offset.value_or(9) - lanes[frame - 1].offset.value_or(0)) < 0.015);
  }
}
