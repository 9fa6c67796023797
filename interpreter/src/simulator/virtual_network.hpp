#pragma once

#include <cstdint>
#include <functional>
#include <random>
#include <vector>

#include "simulator/agenda.hpp"
#include "simulator/machine.hpp"
#include "transport/transport.hpp"

namespace tagflow::detail {

/// The messages that one rank has sent and received.
struct MessageCount {
  std::uint64_t sent = 0;
  std::uint64_t received = 0;
};

/// Carries parcels in virtual time. Each rank has one link each way, and the switch between them
/// is never the limit.
class VirtualNetwork {
 public:
  using Delivery = std::function<void(Rank to, Incoming incoming)>;

  VirtualNetwork(const Machine& machine, Agenda& agenda, Delivery deliver);

  /// The parcel is handed to the sender's link after `delay`.
  void send(Rank from, Rank to, Parcel parcel, Clock::duration delay);

  /// A random time below the machine's jitter.
  Clock::duration jitter();

  const std::vector<MessageCount>& counts() const noexcept { return counts_; }

 private:
  struct Link {
    Clock::time_point free_to_send;
    Clock::time_point free_to_receive;
  };

  void arrive(Rank to, Incoming incoming, Clock::duration transfer);

  const Machine& machine_;
  Agenda& agenda_;
  Delivery deliver_;
  std::mt19937_64 random_;
  std::vector<Link> links_;
  std::vector<MessageCount> counts_;
};

}  // namespace tagflow::detail
