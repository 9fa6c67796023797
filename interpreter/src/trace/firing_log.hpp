#pragma once

#include <tagflow/graph/node.hpp>
#include <tagflow/graph/tag.hpp>

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "trace/cpu_meter.hpp"
#include "trace/journal.hpp"
#include "trace/trace_clock.hpp"

namespace tagflow::detail {

/// A node and a tag, whose outer indices are those of the firing that opened its context.
struct FiringPlace {
  NodeId node = 0;
  Age age = 0;
  Stamp context = 0;
  std::uint64_t index = 0;
};

struct LoggedInput {
  Stamp maker;
  /// An InputContent.
  std::uint64_t content;
};

struct LoggedFiring {
  FiringPlace place;
  TraceTime fireable = 0;
  TraceTime start = 0;
  /// The time for which it has left its worker free.
  TraceTime waited = 0;
};

struct FiringNote {
  NoteKind kind = NoteKind::label;
  TraceTime start = 0;
  TraceTime end = 0;
  std::string text{};
};

/// The trace of one thread in one run, and but for `journal` and the totals, for that thread only.
///
/// Reading the clock is most of its cost. So each firing is taken to start when the one before it
/// ended, or its instruction began.
class alignas(64) FiringLog {
 public:
  /// It keeps totals for so many `nodes`, which may be none.
  FiringLog(LaneNumber lane, const TraceClock& clock, PageBudget budget, NodeId nodes);

  /// If it `follows_on`, the thread has done nothing since the end of its last instruction.
  void begin_instruction(TraceTime fireable, bool follows_on) {
    if (!follows_on) {
      move_mark();
    }
    fireable_ = fireable;
    has_fired_ = false;
    if (meter_.is_due(mark_)) [[unlikely]] {
      meter_.sample(mark_);
    }
  }

  /// Counts the time since the last firing as its dispatch, and returns the time.
  TraceTime end_instruction();

  /// The times of a firing that starts now.
  TraceTime fireable() const noexcept { return fireable_; }
  TraceTime start() const noexcept { return mark_; }

  TraceTime now() const noexcept { return std::max(mark_, clock_.now()); }

  /// Records a firing that ends now.
  Stamp add(const LoggedFiring& firing, CallOutcome outcome, std::span<const LoggedInput> inputs);

  /// For the firing that was added last.
  void add(const FiringNote& note);

  Journal& journal() noexcept { return journal_; }

  struct NodeTotals {
    std::atomic<TraceTime> kernel = 0;
    std::atomic<TraceTime> dispatch = 0;
  };

  const std::vector<NodeTotals>& totals() const noexcept { return totals_; }

 private:
  /// What the next firing is written against.
  struct Base {
    FiringPlace place{};
    TraceTime fireable = 0;
    TraceTime start = 0;
    TraceTime end = 0;
    Stamp maker = 0;
  };

  void move_mark() noexcept { mark_ = now(); }
  void write(const LoggedFiring& firing, CallOutcome outcome, std::span<const LoggedInput> inputs);
  void restart();
  bool make_room_for_detail(std::size_t bytes);
  void note_absence(TraceTime longest);

  const TraceClock& clock_;
  TraceTime mark_ = 0;
  TraceTime fireable_ = 0;
  Stamp first_stamp_;
  std::uint64_t firings_ = 0;
  NodeId last_node_ = 0;
  bool has_fired_ = false;
  bool has_lost_last_ = false;
  Base base_;
  CpuMeter meter_;
  Journal journal_;
  std::vector<NodeTotals> totals_;
};

}  // namespace tagflow::detail
