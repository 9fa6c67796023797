#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "deadlines/alarm.hpp"
#include "deadlines/cadence.hpp"
#include "deadlines/fates.hpp"
#include "deadlines/thinning.hpp"
#include "protocol/window.hpp"

namespace tagflow::detail {

/// Stands between the head of a live stream and its window. It gives each item a deadline, and
/// opens an age for it or drops it. Not thread-safe.
///
/// A dropped item and a missed slot still have an age, which is absent. Such gaps need no credit,
/// but do need a row in each join. Those that find none wait here, as a mere count.
class LiveGate {
 public:
  LiveGate(NodeId head, const Layout& layout, Deadlines& deadlines, Window& window);

  // For a source.

  /// `own_period` is the one that its function has given.
  void begin(Clock::time_point origin, std::optional<Cadence::Seconds> own_period);
  bool is_call_due() const { return deadlines_.now() >= cadence_.next_call(); }
  /// Makes `call` as urgent as the source's next call is.
  void prioritise(Instruction& call);
  /// What a call has given: an item, or the discarded token of its failure.
  void capture(Value token, Effects& effects);
  /// Marks the slots that are over as missed, and opens the gaps that there is room for.
  void catch_up(Effects& effects);
  /// For the next slot's end, and the next call if the source `awaits_call`.
  void set_alarm(bool awaits_call, Effects& effects);
  /// No more slots follow.
  void stop_clock() { is_clock_stopped_ = true; }
  Age next_age() const noexcept { return window_.opened() + backlog_; }
  bool has_backlog() const noexcept { return backlog_ > 0; }
  bool has_failed() const noexcept { return has_failed_; }

  // For any other head, which waits for credit as usual, and drops nothing itself.

  Parents& parents() noexcept { return fates_.parents(); }
  /// The token is `due` when the head's inputs were.
  void pass(Value token, Clock::time_point due);

  /// The ages that have been opened since the last call.
  std::vector<Batch> take_opened() { return std::exchange(opened_, {}); }

  void on(const Arrival& arrival, Effects& effects) { fates_.on(arrival, effects); }
  /// Once the stream has ended: sends its report, when the last item's fate is known.
  void settle(Effects& effects);

 private:
  bool has_running_clock() const { return cadence_.has_slots() && !is_clock_stopped_; }
  std::optional<IncidentKind> find_objection(Clock::time_point due);
  std::optional<IncidentKind> foretell_thinned(Clock::duration slack);
  std::optional<IncidentKind> foretell(Clock::duration slack);
  void open(Value item, Clock::time_point captured, std::optional<Age> parent);
  void open_gaps(Values gaps, Clock::time_point due);
  void add_to_backlog(Clock::time_point due);
  void release_backlog();
  void miss_slots_before(Age end, Effects& effects);
  void fail_if_hard(const std::string& reason, Effects& effects);

  NodeId head_;
  const Layout& layout_;
  Timeliness timeliness_;
  Deadlines& deadlines_;
  Window& window_;
  Cadence cadence_;
  Forecaster forecaster_;
  Thinning thinning_;
  Fates fates_;
  Alarm alarm_;
  std::vector<Batch> opened_;

  Age backlog_ = 0;
  /// That of its oldest gap.
  Clock::time_point backlog_due_;
  /// It takes no more items, and the last gap is a discarded one.
  bool has_failed_ = false;
  bool is_clock_stopped_ = false;
  bool is_settled_ = false;

  /// What the rank's other work had come to, and when it was first seen there.
  std::uint64_t progress_ = 0;
  Clock::time_point progress_seen_;
};

}  // namespace tagflow::detail
