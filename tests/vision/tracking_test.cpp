#include <doctest/doctest.h>
#include <tagflow/media/skeletons.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <iterator>
#include <map>
#include <ranges>
#include <set>
#include <vector>

#include "support/test_data.hpp"
#include "vision/scenes.hpp"
#include "vision/stream_skeletons.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::vision;

namespace {

using ObjectsByFrame = std::map<int, TrackedObjects>;

const cv::Scalar white(230, 128, 128);
const cv::Scalar dark(20, 128, 128);
/// As bright as the yard.
const cv::Scalar crimson(110, 100, 200);

/// The frames that are not kept are as those that a camera drops.
ObjectsByFrame track_in(int frames, const std::function<media::Frame(int)>& film,
                        int keep_every = 1) {
  ObjectsByFrame found;
  const auto note = [&found](const TrackedObjects& objects, Firing& firing) {
    found[static_cast<int>(firing.age())] = objects;
  };
  Runtime(Options{.workers = 2})
      .run(pipeline(from(std::views::iota(0, frames)),
                    filter([keep_every](int frame) { return frame % keep_every == 0; }), farm(film),
                    track_objects({}), note));
  return found;
}

int distance_between(const Rectangle& box, const cv::Rect& truth) {
  return std::max({std::abs(box.left - truth.x), std::abs(box.top - truth.y),
                   std::abs(box.right - truth.br().x), std::abs(box.bottom - truth.br().y)});
}

std::set<std::uint64_t> ids_in(const ObjectsByFrame& found) {
  std::set<std::uint64_t> ids;
  for (const auto& [frame, objects] : found) {
    std::ranges::transform(objects, std::inserter(ids, ids.end()), &TrackedObject::id);
  }
  return ids;
}

/// From frame `first` on, wherever all of `mover` is in view, one and the same track must be on it.
void check_followed(const ObjectsByFrame& found, const Mover& mover, int first) {
  std::set<std::uint64_t> ids;
  for (const auto& [frame, objects] :
       std::ranges::subrange(found.lower_bound(first), found.end())) {
    const cv::Rect truth = mover.box_at(frame);
    if ((truth & cv::Rect(0, 0, 640, 360)) != truth) {
      continue;
    }
    CAPTURE(frame);
    const auto error_of = [&truth](const TrackedObject& object) {
      return distance_between(object.box, truth);
    };
    REQUIRE_FALSE(objects.empty());
    const TrackedObject nearest = std::ranges::min(objects, {}, error_of);
    REQUIRE(error_of(nearest) <= (nearest.is_hidden ? 8 : 3));
    ids.insert(nearest.id);
  }
  CHECK(ids.size() == 1);
}

/// Darkens by half, jumps back, dazzles, and gets a veil.
Exposure changing_exposure(int frame) {
  if (frame < 40) {
    return {.gain = 1 - (frame / 80.0)};
  }
  return {.gain = frame < 60 ? 1 : 1.5, .offset = frame < 80 ? 0.0 : -40.0};
}

}  // namespace

TEST_CASE("objects keep their ids while they cross and the exposure changes") {
  const std::vector<Mover> movers{{{-70, 100, 60, 40}, {6, 0.5}, white},
                                  {{650, 150, 50, 50}, {-5, -0.5}, crimson},
                                  {{100, 400, 30, 44}, {1, -3}, dark}};
  const ObjectsByFrame found =
      track_in(130, [&](int frame) { return film_yard(movers, frame, changing_exposure(frame)); });
  CHECK(ids_in(found).size() == 3);
  for (const Mover& mover : movers) {
    check_followed(found, mover, 0);
  }
  CHECK(std::ranges::count_if(found.at(63), &TrackedObject::is_hidden) == 2);
  const Point velocity = found.at(100).front().velocity;
  CHECK(std::hypot(velocity.x - 6, velocity.y - 0.5) < 0.5);
}

TEST_CASE("changes of exposure and noise alone are no objects") {
  CHECK(ids_in(track_in(100, [](int frame) {
          return film_yard({}, frame, changing_exposure(frame));
        })).empty());
}

TEST_CASE("a camera that starts black, or is dazzled, goes on tracking") {
  const Mover mover{{-200, 100, 60, 40}, {6, 1}, dark};
  const auto exposure_at = [](int frame) {
    return Exposure{.gain = std::min(frame / 10.0, 1.0), .offset = frame >= 60 ? 190.0 : 0.0};
  };
  const ObjectsByFrame found =
      track_in(90, [&](int frame) { return film_yard({mover}, frame, exposure_at(frame)); });
  CHECK(ids_in(found).size() == 1);
  check_followed(found, mover, 0);
}

TEST_CASE("a scene that appears after a black frame is no object") {
  const auto film = [](int frame) {
    return film_yard({}, frame, {.gain = frame == 0 ? 0.0 : 1.0});
  };
  CHECK(ids_in(track_in(10, film)).empty());
}

TEST_CASE("unlike objects that meet just after they have appeared keep their own ids") {
  const std::vector<Mover> movers{{{116, 100, 40, 40}, {4, 0}, dark},
                                  {{44, 110, 40, 40}, {6, 0}, white}};
  const ObjectsByFrame found = track_in(
      85, [&](int frame) { return film_yard(frame == 0 ? std::vector<Mover>() : movers, frame); });
  CHECK(ids_in(found).size() == 2);
  CHECK(std::ranges::count_if(found.at(30), &TrackedObject::is_hidden) == 2);
  CHECK(found.at(84).at(0).box.top == found.at(4).at(0).box.top);
}

TEST_CASE("an object that is there from the start leaves no ghost behind") {
  const Mover mover{{50, 60, 60, 40}, {5, 2}, white};
  const ObjectsByFrame found = track_in(60, [&](int frame) { return film_yard({mover}, frame); });
  check_followed(found, mover, 20);
  CHECK(std::ranges::all_of(std::views::iota(20, 60),
                            [&](int frame) { return found.at(frame).size() == 1; }));
}

TEST_CASE("an object that stops is kept for ten seconds, and then is background") {
  const Mover mover{{-60, 100, 50, 40}, {8, 0}, dark, 20};
  ObjectsByFrame found = track_in(290, [&](int frame) { return film_yard({mover}, frame); }, 2);
  CHECK(found.at(288).empty());
  found.erase(found.find(260), found.end());
  check_followed(found, mover, 0);
}

TEST_CASE("those ten seconds go by how long the frames are shown") {
  const Mover mover{{-60, 100, 50, 40}, {8, 0}, dark, 20};
  const auto film_slowly = [&](int frame) {
    const media::Frame yard = film_yard({mover}, frame);
    media::VideoFormat format = yard.format();
    format.periods_shown = {4, 1};
    media::Frame slow(format);
    for (int plane = 0; plane < format.plane_count(); ++plane) {
      for (int y = 0; y < format.plane_height(plane); ++y) {
        std::ranges::copy(yard.plane(plane).row(y), slow.edit_plane(plane).row(y).begin());
      }
    }
    return slow;
  };
  const ObjectsByFrame found = track_in(110, film_slowly, 2);
  CHECK(found.at(70).size() == 1);
  CHECK(found.at(108).empty());
}

TEST_CASE("dropped frames change neither ids nor velocities") {
  const Mover mover{{-100, 100, 60, 40}, {7, 1}, crimson};
  const ObjectsByFrame found =
      track_in(90, [&](int frame) { return film_yard({mover}, frame); }, 3);
  check_followed(found, mover, 0);
  CHECK(found.at(60).at(0).velocity.x == doctest::Approx(7).epsilon(0.05));
}

PUBLIC_DATA_CASE("each of the four cars of a real clip gets one id") {
  std::vector<TrackedObjects> found;
  Runtime(Options{.workers = 2})
      .run(pipeline(media::read_frames(test_data() / "video/cars_fixed_camera.mp4"),
                    track_objects({}), collect(found)));
  // Model-labelled, from stills of the clip.
  const std::map<std::size_t, std::vector<std::uint64_t>> in_view{
      {40, {}},      {64, {1}}, {96, {1}},  {150, {}}, {192, {2, 3}},
      {216, {2, 3}}, {280, {}}, {336, {4}}, {360, {}}};
  for (const auto& [frame, expected] : in_view) {
    CAPTURE(frame);
    CHECK(std::ranges::equal(found.at(frame), expected, {}, &TrackedObject::id));
  }
}
