#pragma once

#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "dataflow/advance.hpp"
#include "dataflow/effects.hpp"
#include "dataflow/firing/timings.hpp"
#include "dataflow/heads/credit_trace.hpp"
#include "dataflow/heads/tray.hpp"
#include "dataflow/matching/lanes.hpp"
#include "deadlines/live_gate.hpp"
#include "protocol/batch_sizer.hpp"
#include "protocol/window.hpp"
#include "spin_lock.hpp"

namespace tagflow::detail {

/// Paces a node that starts a stream: one turn at a time, and only with credit and with its inputs,
/// if it has any. Each function adds the node's next instruction to `effects`, if that has become
/// fireable. Thread-safe.
///
/// A turn that waits in a pool cannot be made more urgent, so a second instruction may be issued
/// for it. `claim` sorts that out.
///
/// A live stream's items pass a LiveGate one by one, and are fetched with `take_live`. A live
/// source takes its turns by the clock, with or without credit.
class StreamHead {
 public:
  struct Turn {
    /// `fire` to call the kernel, or `finish` if the stream ends here.
    Step step = Step::fire;
    /// How many ages it may open.
    std::size_t most_items = 0;
    /// Where the kernel fires first: at its input, or for a source at the next age. To finish, the
    /// age is the first that it has not taken.
    Position position{};
    /// One item's, if that is to be expanded, and none while it is expanded further.
    Values inputs{};
    /// In a traced run, the firing that made that item.
    Stamp input_maker = 0;
    /// It has begun on an input, and not given all of that yet.
    bool is_midway = false;
  };

  /// What a turn has come to.
  enum class Pause : std::uint8_t { has_more, needs_input, ends_stream };

  /// Neither counts the ages before a checkpoint.
  struct Status {
    Age retired = 0;
    std::optional<std::uint64_t> length;
  };

  /// `log` is null unless the run is traced, and `deadlines` unless it has some.
  StreamHead(NodeId node, const Layout& layout, const TimeSource& now, const Timings& timings,
             TrafficLog* log, Deadlines* deadlines);

  void expect(const Prospect& prospect);
  void begin(Effects& effects);
  /// For a live source, in place of `begin`.
  void start(Clock::time_point origin, Effects& effects);
  void stop(Effects& effects);
  /// For a hosted source, which can now answer so many calls in all.
  void allow(Age calls, Effects& effects);

  void offer(std::uint32_t input, Batch&& batch, Effects& effects);
  void offer_end(std::uint32_t input, Age ages, Effects& effects);

  /// Takes news for the window. Returns whether the stream is still read.
  template <class News>
  bool on(Rank sender, const News& news, Effects& effects) {
    const std::scoped_lock lock(mutex_);
    window_.on(sender, news);
    sizer_.on_retired(window_.retired());
    announce_horizon(effects);
    advance(effects);
    return window_.is_read();
  }

  // For a live stream.
  bool is_live() const noexcept { return gate_ != nullptr; }
  void on(const Arrival& arrival, Effects& effects);
  void ring(Effects& effects);
  /// The ages that any of the other functions has opened.
  std::vector<Batch> take_live();

  /// Whether only the clock or the host program keeps it from its next turn.
  bool waits_for_outside() const;

  /// What an instruction of this node should do; nothing if another has done it already.
  /// The node is then taken until `publish` or `close`.
  std::optional<Turn> claim(const Instruction& instruction);
  /// For the holder of the turn.
  Tray& tray() noexcept { return tray_; }
  /// Ends the turn, and opens ages for what is left on the tray, which may be nothing. If the
  /// stream ends, a turn to finish follows, so that these items do not wait for that.
  Batch publish(Pause pause, Effects& effects);
  /// The stream has ended. Whatever the inputs still bring is dropped.
  void close(Effects& effects);

  // For other threads, while the holder of the turn may be blocked.
  bool has_items_to_rescue() const;
  Batch rescue();

  Age opened() const;
  Status status() const;
  std::optional<Wait> wait() const;

 private:
  enum class State : std::uint8_t { taken, free, draining, drained };

  bool has_input() const {
    return expanding_ || (lanes_.have_next() && window_.opened() < allowed_calls_);
  }
  bool pools() const { return layout_.graph()[node_].pools; }
  bool is_live_source() const { return gate_ && lanes_.size() == 0; }
  bool is_at_end() const;
  bool has_turn() const;
  bool& is_issued(Urgency urgency);
  void advance(Effects& effects);
  void advance_live_source(Effects& effects);
  void end_input(Effects& effects);
  void pass_gate(Values items, Effects& effects);
  void announce_horizon(Effects& effects);
  Turn begin_turn();
  void take_inputs(Turn& turn);
  Batch open(Values items);
  void drain(Effects& effects);
  /// The inputs that count as consumed although they still wait.
  Age waiting_in_slack();
  void report_consumed(Effects& effects);

  mutable SpinLock mutex_;
  NodeId node_;
  const Layout& layout_;
  const Timings& timings_;
  CreditTrace credit_trace_;
  Deadlines* deadlines_;
  Window window_;
  std::unique_ptr<LiveGate> gate_;
  BatchSizer sizer_;
  Lanes lanes_;
  Tray tray_;
  /// The last that has been announced.
  Horizon horizon_;
  Prospect prospect_;
  State state_ = State::taken;
  std::size_t slack_;
  std::size_t inputs_pooled_ = 0;
  Age allowed_calls_;
  bool stopped_ = false;
  bool expanding_;
  Position input_position_;
  std::uint64_t input_bytes_ = 0;
  Stamp input_maker_ = 0;
  bool issued_first_ = false;
  bool issued_last_ = false;
};

}  // namespace tagflow::detail
