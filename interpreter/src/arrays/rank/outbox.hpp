#pragma once

#include <tagflow/graph/sweep_task.hpp>

#include <vector>

#include "arrays/closures.hpp"
#include "arrays/lines.hpp"
#include "arrays/rank/holdings.hpp"
#include "arrays/shares.hpp"
#include "protocol/array_messages.hpp"

namespace tagflow::detail {

struct AddressedDelivery {
  Rank to = 0;
  Delivery delivery;
};

using Deliveries = PooledVector<AddressedDelivery>;

/// Sends each rank, this one included, those parts of this rank's stores that its instances may
/// fetch. They wait here until their generation is admitted, and if it takes that to tell where
/// they go, measured. Not thread-safe.
class Outbox {
 public:
  Outbox(const SystemPlan& plan, const Shares& shares, const Closures& closures,
         const Holdings& holdings)
      : plan_(plan), shares_(shares), closures_(closures), holdings_(holdings), lines_(plan) {}

  /// Returns what the tracker needs to know of it. `maker` is the firing, in a traced run.
  Stored add(const StorePlan& store, const Ages& sweep, Harvest harvest, std::uint64_t maker);

  void on(const Admitted& admitted);
  /// The generation has been measured, or some of its readers closed.
  void reconsider(NodeId array, const AgeBox& ages);
  void forget_before(std::int64_t oldest) { lines_.forget_before(oldest); }

  /// What has become ready to go.
  Deliveries take() { return std::exchange(deliveries_, {}); }

 private:
  struct HeldChunk {
    ChunkKey key;
    Buffer elements;
    std::uint64_t maker = 0;
  };

  struct Held {
    PooledVector<Piece> pieces;
    PooledVector<HeldChunk> chunks;
    Marks marks;
  };

  /// Returns false if it must go on waiting.
  bool try_to_send(const AgedNode& generation, Held& held);
  static void place(const Measure& measure, Held& held);
  void send(const AgedNode& generation, const Measure* measure, PooledVector<Piece>& pieces);
  void add_wants(const FetchPlan& fetch, const AgedNode& generation, const Measure* measure,
                 std::vector<Region>& wants) const;

  const SystemPlan& plan_;
  const Shares& shares_;
  const Closures& closures_;
  const Holdings& holdings_;
  Lines lines_;
  AgedMap<Held> held_;
  Deliveries deliveries_;
};

}  // namespace tagflow::detail
