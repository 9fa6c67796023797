#pragma once

#include <boost/lockfree/queue.hpp>

#include <atomic>
#include <memory>
#include <mutex>

#include "transport/transport.hpp"

namespace tagflow::detail {

/// Shares a transport among a rank's threads, none of which waits for another: any may post a
/// parcel, and whichever polls does the sending and receiving for all.
class Network {
 public:
  /// Lets the transport be used for as long as it lives. With no lease, it is never touched, so a
  /// host program has MPI to itself between runs.
  class Lease {
   public:
    explicit Lease(Network& network);
    Lease(const Lease&) = delete;
    Lease& operator=(const Lease&) = delete;
    ~Lease();

   private:
    Network& network_;
  };

  explicit Network(std::shared_ptr<Transport> transport);

  /// `outgoing.sender` must keep a lease alive.
  void post(Outgoing outgoing);

  /// Sends what has been posted, and adds the completed transfers to `traffic`. Does nothing if
  /// another thread is at it.
  void poll(Traffic& traffic);

  bool has_posted() const { return !outbox_.empty(); }
  bool is_leased() const noexcept { return leases_.load() > 0; }

  /// Whether polling can bring anything.
  bool is_live() const noexcept { return has_peers_ && is_leased(); }

  /// Whether the last poll left transfers under way, which may need polling to move on.
  bool is_transferring() const noexcept { return transferring_.load(std::memory_order_relaxed); }

  /// For use while there is no lease.
  Transport& transport() const noexcept { return *transport_; }

 private:
  std::shared_ptr<Transport> transport_;
  bool has_peers_;
  boost::lockfree::queue<Outgoing*> outbox_;
  std::mutex mutex_;
  std::atomic<int> leases_ = 0;
  std::atomic<bool> transferring_ = false;
};

}  // namespace tagflow::detail
