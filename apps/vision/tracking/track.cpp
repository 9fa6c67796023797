#include "vision/tracking/track.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace tagflow::vision {
namespace {

/// How much of a sighting goes into the velocity and the colour of a track that has had many.
constexpr double least_gain = 0.3;

/// An outline flickers by about so many pixels.
constexpr double flicker = 2;

double kept_between(double centre, double size, int first, int end) {
  const double play = std::max(end - first - size, 0.0) / 2;
  const double middle = (first + end) / 2.0;
  return std::clamp(centre, middle - play, middle + play);
}

}  // namespace

Point centre_of(const Rectangle& box) {
  return {(box.left + box.right) / 2.0, (box.top + box.bottom) / 2.0};
}

Track Track::begun_by(const Sighting& sighting) {
  const Rectangle& box = sighting.region.box;
  Track track;
  track.centre = centre_of(box);
  track.width = box.width();
  track.height = box.height();
  track.colour = sighting.colour;
  track.sightings = 1;
  track.resting_place = track.centre;
  return track;
}

Rectangle Track::box() const {
  const auto whole = [](double position) { return static_cast<int>(std::lround(position)); };
  const int left = whole(centre.x - (width / 2));
  const int top = whole(centre.y - (height / 2));
  return {left, top, left + whole(width), top + whole(height)};
}

void Track::predict(double frames) {
  centre.x += velocity.x * frames;
  centre.y += velocity.y * frames;
  frames_unseen += frames;
  frames_at_rest += frames;
  is_hidden = false;
}

void Track::correct(const Sighting& sighting) {
  const Point seen = centre_of(sighting.region.box);
  const double gain = std::max(1.0 / sightings, least_gain);
  velocity.x += gain * (seen.x - centre.x) / frames_unseen;
  velocity.y += gain * (seen.y - centre.y) / frames_unseen;
  for (std::size_t plane = 0; plane < colour.size(); ++plane) {
    colour[plane] = std::lerp(colour[plane], sighting.colour[plane], gain);
  }
  centre = seen;
  width = sighting.region.box.width();
  height = sighting.region.box.height();
  sightings = std::min(sightings + 1, 1'000'000);
  frames_unseen = 0;
  if (std::abs(seen.x - resting_place.x) > flicker ||
      std::abs(seen.y - resting_place.y) > flicker) {
    resting_place = seen;
    frames_at_rest = 0;
  }
}

void Track::hide_in(const Rectangle& region) {
  centre = {kept_between(centre.x, width, region.left, region.right),
            kept_between(centre.y, height, region.top, region.bottom)};
  is_hidden = true;
  frames_at_rest = 0;
}

}  // namespace tagflow::vision
