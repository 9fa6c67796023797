#pragma once

#include <tagflow/graph/node.hpp>
#include <tagflow/graph/offloading.hpp>
#include <tagflow/graph/tag.hpp>

#include <cstdint>
#include <mutex>
#include <span>

#include "trace/journal.hpp"
#include "trace/trace_clock.hpp"

namespace tagflow::detail {

struct LoggedTransfer {
  TransferKind kind = TransferKind::tokens;
  Rank from = 0;
  TraceTime left = 0;
  TraceTime arrived = 0;
  std::uint64_t bytes = 0;
  NodeId node = 0;
  Age age = 0;
  /// Of each of its tokens.
  std::span<const Stamp> makers{};
};

/// The events of a rank that belong to no one thread: what arrives, waits for credit,
/// incidents, and the work of devices. Thread-safe.
class TrafficLog {
 public:
  TrafficLog(LaneNumber lane, const TraceClock& clock, PageBudget budget)
      : clock_(clock), journal_(lane, std::move(budget)) {}

  TraceTime now() const noexcept { return clock_.now(); }

  // Each is for something that ends now.
  void add(const LoggedTransfer& transfer);
  void add_credit_wait(NodeId head, Shortage shortage, Age age, TraceTime start);

  void add_incident(IncidentKind kind, NodeId node, Age age, TraceTime start, TraceTime end);
  void add_device_work(NodeId node, Age age, const DeviceWork& work);

  Journal& journal() noexcept { return journal_; }

 private:
  void add_period(EventKind event, std::uint8_t kind, NodeId node, Age age, TraceTime start,
                  TraceTime end);

  const TraceClock& clock_;
  std::mutex mutex_;
  Journal journal_;
};

}  // namespace tagflow::detail
