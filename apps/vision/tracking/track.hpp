#pragma once

#include <cstdint>

#include "vision/tracking/sighting.hpp"

namespace tagflow::vision {

/// One object's past, in a Thumbnail's pixels. Time counts frames, so a dropped one leaves a gap.
struct Track {
  /// Zero until it has been seen often enough to be believed.
  std::uint64_t id = 0;
  /// Of its box.
  Point centre;
  double width = 0;
  double height = 0;
  /// For each frame.
  Point velocity;
  Colour colour{};
  int sightings = 0;
  /// Since it was last seen by itself.
  double frames_unseen = 0;
  /// It lies in one region with others, and so its place is predicted.
  bool is_hidden = false;
  /// Where it has stayed, and for how long.
  Point resting_place;
  double frames_at_rest = 0;

  static Track begun_by(const Sighting& sighting);

  Rectangle box() const;

  /// Moves on at its velocity.
  void predict(double frames);
  void correct(const Sighting& sighting);
  /// Stays inside `region`, which it shares with others.
  void hide_in(const Rectangle& region);

  template <class Archive>
  void serialize(Archive& archive) {
    archive(id, centre, width, height, velocity, colour, sightings, frames_unseen, is_hidden,
            resting_place, frames_at_rest);
  }
};

Point centre_of(const Rectangle& box);

}  // namespace tagflow::vision
