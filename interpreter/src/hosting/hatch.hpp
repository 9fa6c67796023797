#pragma once

#include <tagflow/graph/tag.hpp>
#include <tagflow/graph/value.hpp>

#include <atomic>
#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <limits>
#include <mutex>

#include "clock.hpp"

namespace tagflow::detail {

/// The items that are on their way from a host program into a run, and the results that wait for
/// it. The first have a limit of their own. The second hold up their ages, and so the window.
/// Thread-safe.
class Hatch {
 public:
  static constexpr Age no_age = std::numeric_limits<Age>::max();

  // For the host.

  bool has_room() const;
  /// Returns false, and drops the item, if the run takes no more.
  bool put(Value item, std::size_t bytes);
  void close();
  /// Gives no value if there is none.
  Value take();

  /// From now on, results hold up nothing.
  void stop_holding();

  /// The results of the items that are put from now on are set aside, gaps included. Meanwhile
  /// results hold up nothing.
  void begin_call();
  Values end_call();

  // Each of these changes only together with a wake-up for `wait`.
  bool is_closed() const { return is_closed_; }
  bool takes_items() const { return !is_closed_ && !has_inlet_ended_; }
  bool has_result() const { return results_waiting_ > 0; }
  bool is_answered() const { return delivered_ == put_; }
  bool has_outlet_ended() const { return has_outlet_ended_; }

  /// Returns whether `is_ready` has come to hold. That may use only the functions that tell state.
  bool wait(const std::function<bool()>& is_ready, Clock::time_point deadline);

  // For the run.

  /// How many calls the source can answer so far. After `close`, the last gives nothing.
  Age answerable_calls() const { return is_closed_ ? put_ + 1 : put_.load(); }
  /// The age of the oldest result that holds up the window, or `no_age`.
  Age first_held() const { return first_held_; }

  Value fetch();
  void deliver(Age age, Value token);
  void end_inlet();
  void end_outlet();

 private:
  struct Item {
    Value value;
    std::size_t bytes = 0;
  };

  struct Result {
    Value value;
    Age age = 0;
  };

  void note_results();

  std::mutex mutex_;
  std::condition_variable changed_;

  std::deque<Item, PoolAllocator<Item>> items_;
  std::atomic<std::size_t> items_waiting_ = 0;
  std::atomic<std::size_t> bytes_waiting_ = 0;
  std::atomic<Age> put_ = 0;
  std::atomic<bool> is_closed_ = false;
  std::atomic<bool> has_inlet_ended_ = false;

  std::deque<Result, PoolAllocator<Result>> results_;
  std::atomic<std::size_t> results_waiting_ = 0;
  std::atomic<Age> first_held_ = no_age;
  std::atomic<Age> delivered_ = 0;
  std::atomic<bool> has_outlet_ended_ = false;
  bool holds_ = true;

  Age first_of_call_ = no_age;
  Values answers_;
};

}  // namespace tagflow::detail
