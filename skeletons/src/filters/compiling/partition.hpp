#pragma once

#include <vector>

#include "filters/compiling/segment.hpp"

namespace tagflow::detail::filters {

/// The actors that are to be one segment.
struct Share {
  SegmentKind kind = SegmentKind::serial;
  /// In order. Those of one range cannot be parted.
  std::vector<ActorRange> ranges{};
};

/// Takes as much as it can for each share in turn, from all branches at once. So what is stateless
/// in a split-join stays so, even beside a branch that is not.
std::vector<Share> partition(const Network& network);

}  // namespace tagflow::detail::filters
