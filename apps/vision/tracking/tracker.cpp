#include "vision/tracking/tracker.hpp"

#include <algorithm>
#include <utility>

#include "vision/tracking/association.hpp"

namespace tagflow::vision {
namespace {

constexpr int sightings_to_believe = 3;

// In seconds.
constexpr double longest_unseen = 0.6;
constexpr double longest_hidden = 5;
constexpr double longest_at_rest = 10;

/// An object's faint rim must not get into the background either.
constexpr int rim = 2;

double value_of(media::Rational ratio) {
  return static_cast<double>(ratio.numerator) / ratio.denominator;
}

/// At the pace of the latest frame.
double seconds_in(double frames, const Thumbnail& thumbnail) {
  const media::VideoFormat& format = thumbnail.pixels.format();
  const double rate = value_of(format.frame_rate) / value_of(format.periods_shown);
  // At a frame a minute, a time limit would end every track at once.
  constexpr double lowest_rate = 5;
  return frames / std::max(rate, lowest_rate);
}

std::size_t area_of(const std::vector<Candidate>& candidates) {
  std::size_t area = 0;
  for (const Candidate& candidate : candidates) {
    area += static_cast<std::size_t>(candidate.region.area);
  }
  return area;
}

}  // namespace

std::vector<Candidate> Tracker::look_at(Thumbnail thumbnail, const TrackerSettings& settings) {
  latest_ = std::move(thumbnail);
  const media::Frame& frame = latest_.pixels;
  if (!background_.is_known()) {
    background_ = Background(frame);
  }
  const bool is_trusted = background_.match_exposure(frame);
  const double least_area = settings.least_area > 0
                                ? settings.least_area / (latest_.scale * latest_.scale)
                                : static_cast<double>(picture().area()) / 1000;
  std::vector<Candidate> candidates =
      find_candidates(frame, background_.picture_like(frame), settings.threshold, least_area);
  const bool shows_new_scenery = !is_trusted && candidates.size() > tracks_.size();
  // Then the light has come on, or the camera has been moved.
  if (shows_new_scenery || 2 * area_of(candidates) > picture().area()) {
    background_ = Background(frame);
    return {};
  }
  return candidates;
}

TrackedObjects Tracker::conclude(std::vector<Sighting> sightings, Age age) {
  const auto frames = static_cast<double>(age - std::exchange(last_age_, age));
  for (Track& track : tracks_) {
    track.predict(frames);
  }
  update_background(sightings);
  std::erase_if(sightings, [](const Sighting& sighting) { return sighting.is_ghost; });
  associate(tracks_, sightings, picture());
  for (const Track& track : tracks_) {
    if (has_settled(track)) {
      background_.adopt(latest_.pixels, track.box().grown(rim));
    }
  }
  std::erase_if(tracks_,
                [this](const Track& track) { return has_settled(track) || is_lost(track); });
  return objects_in_view();
}

Rectangle Tracker::picture() const {
  return {0, 0, latest_.pixels.format().width, latest_.pixels.format().height};
}

bool Tracker::has_settled(const Track& track) const {
  return seconds_in(track.frames_at_rest, latest_) > longest_at_rest;
}

bool Tracker::is_lost(const Track& track) const {
  const double unseen = seconds_in(track.frames_unseen, latest_);
  if (track.is_hidden) {
    return unseen > longest_hidden;
  }
  // One that is missed at the edge has left, and the next to come in there is another.
  const bool is_at_edge = track.box().within(picture().grown(-1)) != track.box();
  return unseen > (track.id == 0 || is_at_edge ? 0 : longest_unseen);
}

void Tracker::update_background(const std::vector<Sighting>& sightings) {
  std::vector<Rectangle> objects;
  for (const Sighting& sighting : sightings) {
    if (sighting.is_ghost) {
      background_.adopt(latest_.pixels, sighting.region.box.grown(1));
    } else {
      objects.push_back(sighting.region.box.grown(rim));
    }
  }
  background_.learn(latest_.pixels, objects);
}

TrackedObjects Tracker::objects_in_view() {
  const int scale = latest_.scale;
  TrackedObjects objects;
  for (Track& track : tracks_) {
    if (track.id == 0 && track.sightings >= sightings_to_believe) {
      track.id = ++last_id_;
    }
    if (track.id != 0 && (track.frames_unseen == 0 || track.is_hidden)) {
      objects.push_back({.id = track.id,
                         .box = track.box().scaled(scale).within(latest_.full_area),
                         .velocity = {scale * track.velocity.x, scale * track.velocity.y},
                         .is_hidden = track.is_hidden});
    }
  }
  std::ranges::sort(objects, {}, &TrackedObject::id);
  return objects;
}

}  // namespace tagflow::vision
