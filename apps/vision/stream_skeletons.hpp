#pragma once

#include <tagflow/tagflow.hpp>

#include <utility>
#include <vector>

#include "vision/lanes/follower.hpp"
#include "vision/tracking/tracker.hpp"

// The skeletons that carry a state from one frame to the next.

namespace tagflow::vision {

/// An itermem around a data farm. `look(state, item)` gives a vector of parts, `compute` a vector
/// of results for each, and `State::conclude` gets all of those and the age.
template <class State, class Item, class Result, class Look, class Compute>
Skeleton auto predict_and_verify(const Look& look, const Compute& compute) {
  const auto predict = [look](std::pair<State, Item> step) {
    auto parts = look(step.first, std::move(step.second));
    return std::pair(std::move(step.first), std::move(parts));
  };
  const auto append = [](std::vector<Result> all, const std::vector<Result>& more) {
    all.insert(all.end(), more.begin(), more.end());
    return all;
  };
  const auto conclude = [](const auto& predicted, const std::vector<Result>& results,
                           Firing& firing) {
    State state = predicted.first;
    auto conclusion = state.conclude(results, firing.age());
    return std::pair(std::move(state), std::move(conclusion));
  };
  return itermem(State(), make_skeleton([=](auto&& steps) {
                   const auto predicted =
                       std::forward<decltype(steps)>(steps) | stage("predict", stateless(predict));
                   auto results =
                       predicted | stage("parts", [](const auto& both) { return both.second; }) |
                       data_farm(compute, std::vector<Result>(), stage("append", append));
                   return zip_with(stage("conclude", conclude), predicted, std::move(results));
                 }));
}

/// From each frame of a fixed camera to the TrackedObjects in it.
inline Skeleton auto track_objects(const TrackerSettings& settings) {
  const auto look = [settings](Tracker& tracker, Thumbnail thumbnail) {
    return tracker.look_at(std::move(thumbnail), settings);
  };
  const auto sight = [](const Candidate& candidate) { return std::vector{examine(candidate)}; };
  return pipeline(farm(stage("shrink", make_thumbnail)),
                  predict_and_verify<Tracker, Thumbnail, Sighting>(look, stage("examine", sight)));
}

/// From each frame of a camera that looks along a road to the Lane in it.
inline Skeleton auto follow_lane(double road_top) {
  const auto look = [road_top](LaneFollower& follower, const media::Frame& frame) {
    return follower.look_at(frame, road_top);
  };
  return predict_and_verify<LaneFollower, media::Frame, Mark>(look, stage("search", find_marks));
}

}  // namespace tagflow::vision
