#pragma once

#include <tagflow/graph/offloading.hpp>

#include <array>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "dataflow/effects.hpp"
#include "dataflow/firing/firing_host.hpp"
#include "dataflow/firing/running_kernels.hpp"
#include "dataflow/firing/timings.hpp"
#include "dataflow/ledger.hpp"
#include "dataflow/recorder.hpp"

namespace tagflow::detail {

class Deadlines;
class Dumps;
class Meter;
class Verifier;

/// The parts of a run that calls of its kernels look up and report to.
struct CallSetting {
  const Layout& layout;
  const TimeSource& now;
  Stops& stops;
  Ledger& ledger;
  RunningKernels& running;
  Timings& timings;
  /// Null unless the run is traced.
  Recorder* recorder;
  /// Null unless its layout has deadlines, and the second unless it is metered.
  Deadlines* deadlines;
  Meter* meter;
  /// Each is null unless its option is set.
  Dumps* dumps;
  Verifier* verifier;
  bool is_inspected = dumps != nullptr || verifier != nullptr;
  /// Whether there is more to a call than to make it.
  bool is_watched = recorder != nullptr || deadlines != nullptr || is_inspected ||
                    !layout.resumption().is_fresh();
};

struct SweepTask;
class TracedCall;

/// The calls that one instruction or walk makes, and the one place where kernels are called.
/// It counts, times and traces them, and whatever they throw becomes a failure in the ledger.
class Invocation final : public OffloadingFiring {
 public:
  /// `calls` is how many times it may `fire`.
  Invocation(const CallSetting& setting, NodeId node, const Position& position, std::size_t calls,
             FiringHost& host, Effects& effects)
      : setting_(setting),
        plan_(&setting.layout.plan(node)),
        node_(node),
        position_(position),
        host_(host),
        effects_(effects),
        slot_(setting.running.slot_of(host.number())),
        counter_(setting.ledger.counter_of(host.number())),
        first_discarded_(setting.stops.first_discarded(plan_->stream)),
        ticks_at_start_(setting.timings.ticks()) {
    if (plan_->may_block) {
      host_.calls().enter();
    }
    start_timing(calls);
    running() = this;
  }

  Invocation(const Invocation&) = delete;
  Invocation& operator=(const Invocation&) = delete;

  ~Invocation() {
    running() = nullptr;
    host_.calls().leave();
    slot_.leave();
    account_for_calls();
  }

  /// The one whose kernel this thread is in, if any. A signal handler may ask.
  static const Invocation*& running() noexcept {
    constinit thread_local const Invocation* invocation = nullptr;
    return invocation;
  }

  const Layout& layout() const noexcept { return setting_.layout; }
  NodeId node() const noexcept { return node_; }
  const Position& position() const noexcept { return position_; }
  /// Null unless it fires a sweep.
  const SweepTask* task() const noexcept { return task_; }
  std::string_view last_label() const noexcept { return {label_.data(), label_size_}; }

  /// Goes on to one call of another concurrent node of the same stream.
  void turn_to(NodeId node) {
    account_for_calls();
    plan_ = &setting_.layout.plan(node);
    node_ = node;
    start_timing(1);
  }

  /// Where the next call is made.
  Position& position() noexcept { return position_; }

  /// Fires the kernel for the current item. If it threw, or was skipped for a gap in its inputs or
  /// an earlier failure, it has appended nothing, and the gap to give instead is returned.
  std::optional<Gap> fire(Inputs inputs, Outputs& outputs) {
    if (setting_.is_watched) [[unlikely]] {
      return fire_watched(inputs, outputs);
    }
    if (const std::optional<Gap> gap = reason_to_skip(inputs)) [[unlikely]] {
      return gap;
    }
    return call_kernel(inputs, outputs) ? std::nullopt : std::optional(failure_.gap());
  }

  /// Fires it for one item after another, and appends the results or the gaps of each. Returns how
  /// many are done: `items`, or fewer once it is overdue, but at least one.
  std::size_t fire_each(Inputs inputs, std::size_t items, Outputs& outputs);

  /// Fires a sweep node's kernel for a batch of instances. Returns false if it threw.
  bool fire(SweepTask& task);

  /// In a traced run, the firing that it has made last.
  Stamp last_firing() const noexcept { return last_firing_; }

  /// Opens, saves or finishes a serial node, through `call`.
  void take_step(Step step, const std::function<void(Kernel&)>& call);

  /// The token of a call that has returned `gap`.
  Value gap_token(Gap gap) const;

  /// In the trace, the calls that have no inputs follow from the firing `cause`.
  void follow(Stamp cause) noexcept { cause_ = cause; }

  /// Counts and times the calls so far.
  void account_for_calls() {
    counter_.add(node_, calls_ - fruitless_calls_);
    if (started_ && calls_ > 0) {
      add_sample(*started_);
    }
    started_.reset();
    calls_ = 0;
  }

  void next_item() { move_on(position_, 1); }
  /// The last call only found that a head had run out, and so counts as no instruction.
  void note_fruitless_call() { ++fruitless_calls_; }
  /// Whether a tick has come. The calls are then slower than their batch was made for, and others
  /// may be waiting for its results or for its rest.
  bool is_overdue() const { return setting_.timings.ticks() != ticks_at_start_; }

  Age age() const noexcept override { return position_.age; }
  Tag tag() const override { return to_tag(position_); }
  Rank rank() const noexcept override { return setting_.layout.rank(); }
  int worker() const noexcept override { return host_.number(); }
  std::stop_token stop_token() const noexcept override;
  std::chrono::nanoseconds time_left() const noexcept override;
  bool is_wanted() const noexcept override;
  bool is_traced() const noexcept override;
  void label(std::string_view text) override;
  std::shared_ptr<DeviceTrail> device_trail() override;
  Destination destination_of(std::uint32_t output) const override;

 private:
  void pause(Clock::duration duration) override;
  void call_elsewhere(const std::function<void()>& call) override;
  std::size_t begin_span(std::string_view name) override;
  void end_span(std::size_t number) noexcept override;

  void start_timing(std::size_t calls) {
    if (calls > 0 && setting_.timings.wants_sample(node_, calls)) {
      started_ = setting_.now();
    }
  }

  bool call_kernel(Inputs inputs, Outputs& outputs) {
    const std::size_t earlier_outputs = outputs.size();
    if (!attempt(Step::fire, [&](Kernel& kernel) { kernel.fire(inputs, outputs, *this); })) {
      outputs.resize(earlier_outputs);
      return false;
    }
    ++calls_;
    return true;
  }

  /// Returns false if `call(kernel)` has thrown.
  template <class Call>
  bool attempt(Step step, const Call& call) {
    slot_.enter({node_, position_.age});
    label_size_ = 0;
    try {
      call(*plan_->kernel);
      return true;
    } catch (...) {
      fail(step);
      return false;
    }
  }

  std::optional<Gap> reason_to_skip(Inputs inputs) {
    return is_plain(inputs) ? std::nullopt : find_reason_to_skip(inputs);
  }

  bool is_plain(Inputs inputs) const {
    bool has_values = true;
    for (const Value& input : inputs) {
      has_values = has_values && input.has_value();
    }
    return has_values && position_.age + 1 < first_discarded_.load(std::memory_order_relaxed);
  }

  std::size_t fire_while_plain(Inputs inputs, Outputs& outputs);
  void append_gaps(Gap gap, Outputs& outputs) const;
  std::optional<Gap> find_reason_to_skip(Inputs inputs);
  void take_failure(const Value& token);
  void note_recovery(const Mishap& mishap);
  std::optional<Gap> fire_watched(Inputs inputs, Outputs& outputs);
  std::optional<Gap> fire_untimed(Inputs inputs, Outputs& outputs);
  bool call_watched(Inputs inputs, Outputs& outputs);
  bool call_inspected(Inputs inputs, Outputs& outputs);
  std::optional<Gap> fire_traced(Inputs inputs, Outputs& outputs);
  std::optional<Gap> fire_timed(Inputs inputs, Outputs& outputs);
  void add_sample(Clock::time_point start);
  template <class Suspension>
  void wait_in(Suspension suspension);
  void fail(Step step);
  Tag failed_tag() const;

  const CallSetting& setting_;
  const NodePlan* plan_;
  NodeId node_;
  Position position_;
  FiringHost& host_;
  Effects& effects_;
  RunningKernels::Slot& slot_;
  Ledger::Counter counter_;
  const std::atomic<Age>& first_discarded_;
  std::uint32_t ticks_at_start_;
  std::optional<Clock::time_point> started_;
  std::size_t calls_ = 0;
  std::size_t fruitless_calls_ = 0;

  bool has_waited_ = false;
  const SweepTask* task_ = nullptr;
  /// What to give for the last call that has failed, or has been skipped for a failed input.
  Value failure_;
  std::size_t label_size_ = 0;
  // Left as it is, since most calls have no label.
  std::array<char, longest_note> label_;

  // For a traced run.
  TracedCall* traced_ = nullptr;
  Stamp last_firing_ = 0;
  Stamp cause_ = 0;
};

}  // namespace tagflow::detail
