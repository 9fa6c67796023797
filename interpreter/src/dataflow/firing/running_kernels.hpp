#pragma once

#include <atomic>
#include <compare>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "dataflow/effects.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/stops.hpp"

namespace tagflow::detail {

/// Knows which kernels have been called and have not returned, and tells whom that concerns.
/// Thread-safe. A call that never waits pays a few plain stores.
class RunningKernels {
 public:
  struct Call {
    NodeId node = no_node;
    Age age = 0;

    auto operator<=>(const Call&) const = default;
  };

  RunningKernels(const Layout& layout, const Stops& stops);

  /// The call that one thread is in.
  class alignas(64) Slot {
   public:
    void enter(Call call) {
      age_.store(call.age, std::memory_order_relaxed);
      node_.store(call.node, std::memory_order_relaxed);
    }

    void leave() { node_.store(no_node, std::memory_order_relaxed); }

    Call call() const {
      return {node_.load(std::memory_order_relaxed), age_.load(std::memory_order_relaxed)};
    }

   private:
    std::atomic<NodeId> node_ = no_node;
    std::atomic<Age> age_ = 0;
  };

  Slot& slot_of(int thread) { return slots_[static_cast<std::size_t>(thread)]; }

  /// While it lives, the call goes on, but its thread is free for others.
  class Waiting {
   public:
    Waiting(RunningKernels& running, Slot& slot);
    Waiting(const Waiting&) = delete;
    Waiting& operator=(const Waiting&) = delete;
    ~Waiting();

   private:
    RunningKernels& running_;
    Slot& slot_;
    Call call_;
  };

  /// Tells each stream's head how many of its kernels wait here, if that has changed.
  void report_waits(Effects& effects);

  /// Looks now and then which calls are new, for `oldest_calls`.
  void time_calls(Clock::time_point now);
  /// The few that have gone on longest.
  std::vector<RunningCall> oldest_calls(Clock::time_point now);

  /// Names, once, each node that goes on for long after its stream was asked to stop.
  void name_stragglers(Clock::time_point now, Effects& effects);

 private:
  struct Waits {
    int count = 0;
    int reported = 0;
  };

  /// Since when each call has been seen.
  using Sightings = std::map<Call, Clock::time_point>;

  /// Forgets the calls that are over, and notes the new ones.
  static void update(Sightings& sightings, const std::vector<Call>& calls, Clock::time_point now);

  void count_wait(NodeId node, int change);
  std::vector<Call> all_calls() const;

  const Layout& layout_;
  const Stops& stops_;
  /// By thread.
  std::vector<Slot> slots_;

  std::mutex mutex_;
  std::multiset<Call> waiting_;
  /// By stream, of the kernels that follow their age to its home.
  std::vector<Waits> waits_;
  Sightings first_seen_;
  Clock::time_point next_look_{};
  Sightings seen_after_stop_;
  std::set<NodeId> named_;
};

}  // namespace tagflow::detail
