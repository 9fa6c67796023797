#pragma once

#include <tagflow/graph/timing.hpp>
#include <tagflow/skeletons/stream/detail/marking.hpp>

#include <utility>

namespace tagflow {

/// Puts a source in `group`, or the source that a pipeline begins with, and with it all that
/// follows from its items. A zip is in the group of its first input. Throws UsageError on a share
/// that is out of range.
template <class Beginning>
Skeleton auto in_group(Group group, Beginning beginning) {
  detail::check_group(group);
  return detail::marked<&detail::Graph::put_in_group>(std::move(group), std::move(beginning));
}

}  // namespace tagflow
