#pragma once

#include <cstddef>
#include <vector>

#include "filters/compiling/network.hpp"

namespace tagflow::detail::filters {

/// The way of messages from one sender to one handler.
struct Teleport {
  PortalName portal;
  ActorId sender = 0;
  ActorId receiver = 0;
  /// Among the receiver's.
  std::size_t handler = 0;
  Count latency = 0;
  bool goes_upstream = false;
  /// The actors that pass items from the one to the other. In a loop, the receiver is among them.
  std::vector<ActorId> between{};
};

/// From each sender to each of its receivers. Throws Error if a sender has none.
std::vector<ActorRange> find_teleport_ranges(const Network& network);

/// Throws Error where the rates cannot tell at which item a message is due.
std::vector<Teleport> find_teleports(const Network& network);

}  // namespace tagflow::detail::filters
