#pragma once

#include <tagflow/tagflow.hpp>

#include <utility>
#include <variant>

#include "sift/detection/description.hpp"
#include "sift/detection/orientation.hpp"
#include "sift/detection/pyramid.hpp"

namespace tagflow::sift {

/// From a tile to its features, by way of a set of points that shrinks and then grows.
inline Skeleton auto search_tile(const DetectorSettings& settings) {
  const auto blur = [](PyramidPart part) { return blur_tile(std::get<Tile>(std::move(part))); };
  const auto search = [settings](BlurredTile tile) {
    return find_extrema(std::move(tile), settings);
  };
  const auto locate = [settings](PointSet<Sample> set) { return refine(std::move(set), settings); };
  constexpr int most_groups = 16;
  return pipeline(stage("blur", blur), stage("extrema", search), stage("refine", locate),
                  stage("orient", orient),
                  scm(most_groups, stage("group", group_points), stage("describe", describe),
                      stage("join groups", join_features)));
}

/// From a frame to its features, strongest first, shared among about so many `workers`.
///
/// An octave divides into its tiles and the octaves after it, so all of them are searched at once.
inline Skeleton auto detect_features(const DetectorSettings& settings, int workers) {
  const auto start = [workers](const media::Frame& frame, Firing& firing) {
    // A first frame may be the only one. Later ones share the workers with those before them.
    const auto share = static_cast<int>(static_cast<Age>(workers) / (firing.age() + 1));
    return whole_pyramid(frame, tile_side_for(frame.format(), share));
  };
  const auto sort_and_cap = [settings](const Features& features) {
    return keep_strongest(features, settings.max_features);
  };
  return pipeline(stage("pyramid", start),
                  task_farm(stage("is tile", is_tile), search_tile(settings),
                            stage("octave", divide_octaves), stage("join tiles", join_features)),
                  stage("strongest", sort_and_cap));
}

}  // namespace tagflow::sift
