#pragma once

#include <tagflow/interpreter/report.hpp>

#include <cstddef>
#include <deque>
#include <optional>

#include "deadlines/deadlines.hpp"
#include "deadlines/forecaster.hpp"
#include "deadlines/latencies.hpp"
#include "deadlines/parents.hpp"

namespace tagflow::detail {

/// Follows each item of a live stream until all its readers have had it, and then tells the report,
/// the trace and the forecaster what became of it. Not thread-safe.
class Fates {
 public:
  Fates(NodeId head, const Layout& layout, Deadlines& deadlines, Forecaster& forecaster);

  /// The items that are under way.
  std::size_t open_count() const noexcept { return open_.size(); }

  /// For a head that reads other streams.
  Parents& parents() noexcept { return parents_; }

  void open(Age age, Clock::time_point captured, std::optional<Age> parent);
  /// For an item that is not let in.
  void drop(IncidentKind cause, Age age, Clock::time_point captured);
  void miss_slot(Age age, Clock::time_point start, Clock::time_point end);
  void on(const Arrival& arrival, Effects& effects);

  LiveReport report() const;

 private:
  struct Item {
    Age age = 0;
    std::optional<Age> parent;
    Clock::time_point captured;
    Clock::time_point opened;
    Clock::time_point finished;
    std::size_t ahead = 0;
    std::size_t readers_left = 0;
    Reception reception = Reception::unread;
  };

  void note(Item& item, const Arrival& arrival) const;
  void settle(const Item& item);
  void count(IncidentKind fate, Age age, Clock::time_point captured, Clock::time_point end);

  NodeId head_;
  Timeliness timeliness_;
  std::size_t readers_;
  Deadlines& deadlines_;
  Forecaster& forecaster_;
  Parents parents_;
  /// By age.
  std::deque<Item, PoolAllocator<Item>> open_;
  LiveReport counts_;
  Latencies latencies_;
};

}  // namespace tagflow::detail
