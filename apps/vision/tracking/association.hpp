#pragma once

#include <vector>

#include "vision/tracking/track.hpp"

namespace tagflow::vision {

/// Corrects the tracks, which have been predicted, by the sightings that belong to them, and begins
/// a track for each of the rest. It hides tracks that share a sighting, and removes those among
/// them that are only another one's part.
void associate(std::vector<Track>& tracks, const std::vector<Sighting>& sightings,
               const Rectangle& picture);

}  // namespace tagflow::vision
