#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/recorder.hpp"

namespace tagflow::detail {

/// Takes a rank's events to rank 0, and there puts them in the file. Thread-safe.
///
/// A rank has one shipment under way at a time, and gets its receipt only while the file keeps up.
/// So blocks stay in order, and what piles up does so in the journals, which are bounded.
class TraceShipper {
 public:
  TraceShipper(const Layout& layout, Recorder& recorder, std::optional<RunTrace> destination);

  /// The ranks have been found to have the same graph, without which their events mean nothing.
  void begin();

  void tick(Clock::time_point now, Effects& effects);

  /// Ships all that is left, and only then sends `tally`, upon which the run may end.
  void close(Tally tally, Effects& effects);

  void on(Rank sender, const Shipment& shipment, Effects& effects);
  void on(Rank sender, const Receipt& receipt, Effects& effects);

 private:
  void collect();
  void ship(Effects& effects);
  void give_receipts(Effects& effects);

  Recorder& recorder_;
  std::optional<RunTrace> destination_;
  Clock::duration period_;

  std::mutex mutex_;
  bool has_begun_ = false;
  bool is_closed_ = false;
  bool awaits_receipt_ = false;
  Clock::time_point next_collection_;
  std::deque<TraceBlock> unshipped_;
  std::optional<Tally> tally_;
  /// On rank 0.
  std::vector<Rank> owed_receipts_;
};

}  // namespace tagflow::detail
