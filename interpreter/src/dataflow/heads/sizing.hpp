#pragma once

// How many items a head takes on at a time.

#include <cstddef>

#include "dataflow/layout.hpp"
#include "protocol/batch_sizer.hpp"

namespace tagflow::detail {

/// A head that pools sizes its one item, by the inputs that go into it.
BatchSizer make_sizer(NodeId head, const Layout& layout, const TimeSource& now);

/// Two heads that pool the same stream may need unlike numbers of its items for one of their own.
/// If those are zipped, the one that is ahead must not hold up the other.
std::size_t slack_of(NodeId head, const Layout& layout);

}  // namespace tagflow::detail
