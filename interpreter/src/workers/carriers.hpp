#pragma once

#include <boost/lockfree/queue.hpp>

#include <atomic>
#include <cstddef>
#include <functional>
#include <map>
#include <vector>

#include "dataflow/firing/firing_host.hpp"

namespace boost::fibers {
class context;  // NOLINT(readability-identifier-naming): Boost's own name.
class fiber;    // NOLINT(readability-identifier-naming)
}  // namespace boost::fibers

namespace tagflow::detail {

/// The fibers of one thread, and but for `wake`, to be used on that thread only.
///
/// One carrier at a time runs the worker's loop and fires instructions inline, so an instruction
/// that never waits costs no switch. When a kernel waits, its carrier stays with it, and a spare
/// takes over the loop. Every switch names the fiber to go on, so Boost's scheduler never has a
/// choice to make.
class Carriers {
 public:
  /// Each carrier calls `loop`, which returns only when no kernel is waiting any more.
  Carriers(std::size_t stack_bytes, std::function<void()> loop);
  Carriers(const Carriers&) = delete;
  Carriers& operator=(const Carriers&) = delete;
  ~Carriers();

  /// Returns when every carrier's loop has.
  void run();

  /// For a kernel: suspends it until the loop calls `resume_due_kernel` after `time`.
  void sleep_until(Clock::time_point time);

  using Sleeper = boost::fibers::context*;

  /// For a kernel: passes itself to `arrange_wake`, and is suspended until it has been woken.
  /// Returns false, and does neither, if it cannot be suspended.
  bool sleep_until_woken(const std::function<void(Sleeper)>& arrange_wake);

  /// For any thread. It sets the alarm; the caller sees to it that this thread is not asleep.
  void wake(Sleeper sleeper);
  const std::atomic<bool>& alarm() const noexcept { return alarm_; }

  /// When the first waiting kernel is due; the end of time if there is none.
  Clock::time_point next_due() const;
  bool has_due_kernel();

  /// For the loop: hands it to the kernel that is due first, and returns when this carrier is
  /// needed as a spare.
  void resume_due_kernel();

 private:
  bool can_suspend() const;
  void suspend_kernel() noexcept;
  void recruit();
  bool wake_spare();

  std::size_t stack_bytes_;
  std::function<void()> loop_;
  std::vector<boost::fibers::fiber> fibers_;
  std::vector<boost::fibers::context*> spares_;
  std::multimap<Clock::time_point, Sleeper> sleeping_;
  boost::lockfree::queue<Sleeper> woken_;
  std::atomic<bool> alarm_ = false;
};

}  // namespace tagflow::detail
