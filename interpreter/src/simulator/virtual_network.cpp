#include "simulator/virtual_network.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {

VirtualNetwork::VirtualNetwork(const Machine& machine, Agenda& agenda, Delivery deliver)
    : machine_(machine),
      agenda_(agenda),
      deliver_(std::move(deliver)),
      random_(machine.seed),
      links_(machine.workers.size()),
      counts_(machine.workers.size()) {}

void VirtualNetwork::send(Rank from, Rank to, Parcel parcel, Clock::duration delay) {
  const auto transfer = std::chrono::ceil<Clock::duration>(std::chrono::duration<double>(
      static_cast<double>(size_of(parcel)) / machine_.bytes_per_second));
  ++counts_[static_cast<std::size_t>(from)].sent;
  Clock::time_point& free = links_[static_cast<std::size_t>(from)].free_to_send;
  const Clock::time_point departure = std::max(free, agenda_.now() + delay);
  free = departure + transfer;
  agenda_.at(departure + machine_.latency + jitter(),
             [this, to, transfer, incoming = Incoming{from, std::move(parcel)}]() mutable {
               arrive(to, std::move(incoming), transfer);
             });
}

void VirtualNetwork::arrive(Rank to, Incoming incoming, Clock::duration transfer) {
  ++counts_[static_cast<std::size_t>(to)].received;
  Clock::time_point& free = links_[static_cast<std::size_t>(to)].free_to_receive;
  free = std::max(free, agenda_.now()) + transfer;
  agenda_.at(free,
             [this, to, whole = std::move(incoming)]() mutable { deliver_(to, std::move(whole)); });
}

Clock::duration VirtualNetwork::jitter() {
  const auto range = static_cast<std::uint64_t>(machine_.jitter.count());
  return Clock::duration(range > 0 ? random_() % range : 0);
}

}  // namespace tagflow::detail
