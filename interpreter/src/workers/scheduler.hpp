#pragma once

#include <boost/lockfree/queue.hpp>

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <mutex>
#include <optional>
#include <vector>

#include "dataflow/firing/firing_host.hpp"
#include "workers/group_pools.hpp"
#include "workers/pool.hpp"

namespace tagflow::detail {

/// Holds a rank's fireable instructions, in one pool for each thread, and lets idle workers sleep.
///
/// A worker's own results wake nobody, since it usually fires the next itself. Whoever leaves work
/// behind wakes one sleeper, who does the same in turn.
class Scheduler {
 public:
  explicit Scheduler(int threads);

  FairShare& fair_share() noexcept { return fair_share_; }

  /// Adds a job to the pool of `thread`, which must go on to call `take` or `share`.
  void push(int thread, Job&& job);

  /// Adds a job from a thread that has no pool.
  void post(Job job);

  /// A job whose group or deadline has the turn; else the best in the thread's own pool, else one
  /// stolen, else a source's next call.
  std::optional<Job> take(int thread);

  /// The jobs of this run now go before the others. Ages tell nothing of which run is more urgent.
  void favour(std::optional<std::uint64_t> run);

  /// Whether jobs are waiting that no worker is free for, and some of them for another rank.
  bool has_surplus() const;
  std::vector<Instruction> take_surplus(const JobFilter& may_go);

  /// Wakes a sleeper if there is work.
  void share();

  /// Wakes a sleeper, who may be needed to poll.
  void wake_one();

  /// Wakes all sleepers, after the alarm of one has been set.
  void wake_all();

  /// Returns true when woken, when there is work or `alarm` is set, and false on `deadline`.
  bool sleep(Clock::time_point deadline, const std::atomic<bool>& alarm);

  bool has_work() const;
  bool has_sleepers() const noexcept { return sleepers_ > 0; }

  void close();
  bool is_closed() const noexcept { return closed_; }

 private:
  std::optional<Job> find_by_share(int thread);
  std::optional<Job> find(int thread);
  std::optional<Job> find_favoured(int thread, std::uint32_t run_number);
  std::optional<Job> find_elsewhere(int thread);
  bool has_ungrouped_work() const;
  bool has_pooled_jobs() const;

  FairShare fair_share_;
  GroupPools group_pools_{fair_share_};
  std::vector<Pool> pools_;
  /// The pools that may hold jobs come first: those of standby threads are seldom used.
  std::atomic<std::size_t> pools_in_use_ = 1;
  /// A run's number, or negative.
  std::atomic<std::int64_t> favoured_ = -1;
  Pool source_calls_;
  boost::lockfree::queue<Job*> inbox_;
  /// Never below the inbox's size, which the queue itself cannot tell reliably.
  std::atomic<int> posted_ = 0;

  std::mutex mutex_;
  std::condition_variable wake_;
  std::atomic<int> sleepers_ = 0;
  std::atomic<bool> closed_ = false;
};

}  // namespace tagflow::detail
