#pragma once

#include <tagflow/graph/timing.hpp>
#include <tagflow/skeletons/stream/detail/marking.hpp>

#include <concepts>
#include <optional>
#include <utility>

namespace tagflow {

/// Makes a source live, or the source that a pipeline begins with. It no longer waits for the rest
/// of the program: each item gets a deadline, and one that there is no room or time for is dropped,
/// which leaves its age absent. Throws UsageError on a time that is out of range.
template <class Beginning>
Skeleton auto live(const Live& timing, Beginning beginning) {
  detail::check_timing(timing);
  return detail::marked<&detail::Graph::make_live>(std::optional(timing), std::move(beginning));
}

/// For a program that finds out only when it runs. With no timing, the source stays as it is.
template <std::same_as<std::optional<Live>> OptionalLive, class Beginning>
Skeleton auto live(const OptionalLive& timing, Beginning beginning) {
  return timing ? live(*timing, std::move(beginning))
                : detail::marked<&detail::Graph::make_live>(timing, std::move(beginning));
}

}  // namespace tagflow
