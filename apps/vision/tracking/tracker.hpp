#pragma once

#include <tagflow/graph/tag.hpp>

#include <cstddef>
#include <cstdint>
#include <vector>

#include "vision/tracking/background.hpp"
#include "vision/tracking/thumbnail.hpp"
#include "vision/tracking/track.hpp"

namespace tagflow::vision {

struct TrackerSettings {
  /// How far Y, Cb and Cr together must differ from the background.
  int threshold = 30;
  /// In the frame's pixels. Zero for a thousandth of the frame.
  double least_area = 0;
};

/// In the frame's pixels.
struct TrackedObject {
  std::uint64_t id = 0;
  Rectangle box;
  /// For each frame.
  Point velocity;
  bool is_hidden = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(id, box, velocity, is_hidden);
  }
};

using TrackedObjects = std::vector<TrackedObject>;

/// What is carried from one frame to the next. For each, call `look_at` and then `conclude`.
class Tracker {
 public:
  std::vector<Candidate> look_at(Thumbnail thumbnail, const TrackerSettings& settings);

  /// Takes what the candidates have turned out to be. Gives the objects in the order of their ids.
  TrackedObjects conclude(std::vector<Sighting> sightings, Age age);

  std::size_t byte_size() const noexcept { return background_.byte_size() + latest_.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(background_, latest_, tracks_, last_age_, last_id_);
  }

 private:
  Rectangle picture() const;
  bool has_settled(const Track& track) const;
  bool is_lost(const Track& track) const;
  void update_background(const std::vector<Sighting>& sightings);
  TrackedObjects objects_in_view();

  Background background_;
  Thumbnail latest_;
  /// In the order of their beginning.
  std::vector<Track> tracks_;
  Age last_age_ = 0;
  std::uint64_t last_id_ = 0;
};

}  // namespace tagflow::vision
