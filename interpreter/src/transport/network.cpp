#include "transport/network.hpp"

#include <utility>

namespace tagflow::detail {
namespace {

/// The queue grows past this as needed.
constexpr std::size_t first_outbox_nodes = 64;

}  // namespace

Network::Lease::Lease(Network& network) : network_(network) {
  ++network_.leases_;
}

Network::Lease::~Lease() {
  // Under the lock, so that a poll that is under way ends first.
  const std::scoped_lock lock(network_.mutex_);
  --network_.leases_;
}

Network::Network(std::shared_ptr<Transport> transport)
    : transport_(std::move(transport)),
      has_peers_(transport_->ranks() > 1),
      outbox_(first_outbox_nodes) {}

void Network::post(Outgoing outgoing) {
  outbox_.push(std::make_unique<Outgoing>(std::move(outgoing)).release());
}

void Network::poll(Traffic& traffic) {
  if (!is_live()) {
    return;
  }
  // A thread that posts and then finds the lock taken counts on its holder to look again.
  do {
    const std::unique_lock lock(mutex_, std::try_to_lock);
    if (!lock.owns_lock() || !is_leased()) {
      return;
    }
    outbox_.consume_all(
        [this](Outgoing* posted) { transport_->send(std::unique_ptr<Outgoing>(posted)); });
    transferring_.store(transport_->progress(traffic), std::memory_order_relaxed);
  } while (has_posted());
}

}  // namespace tagflow::detail
