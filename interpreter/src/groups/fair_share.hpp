#pragma once

#include <tagflow/graph/timing.hpp>

#include <atomic>
#include <list>
#include <mutex>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "spin_lock.hpp"

namespace tagflow::detail {

/// Which group is owed a rank's next free worker. It serves all the runs on that rank.
/// Thread-safe.
///
/// Each group has a standing: the worker time that it has had, over its share. The lowest standing
/// with work goes first, so time that one group leaves unused goes to the others by their shares.
class FairShare {
 public:
  struct Account {
    Group group;
    /// The part of its standing that is final, and the part that only this rank knows of so far.
    double settled = 0;
    double pending = 0;
    int members = 0;
  };

  /// Whether some run has a group or a live stream, so that all work must be timed and ordered.
  bool is_contested() const noexcept { return members_.load(std::memory_order_relaxed) > 0; }

  /// Why these groups cannot run beside those that do; nothing if they can.
  std::optional<std::string> find_objection(std::span<const Group> groups) const;

  /// The account lasts until all that have joined it have left. With no `group`, it is `rest`.
  Account& join(const Group* group);
  void leave(Account& account);

  /// For all work that is in no group. It has the share that the groups leave.
  Account& rest() noexcept { return accounts_.front(); }

  double standing_of(const Account& account) const;
  /// Says that the account gets the next worker.
  void serve(const Account& account);
  /// What is charged is pending, until it is settled.
  void charge(Account& account, double seconds);
  /// Replaces `charged` seconds by those that are `due`, going by all ranks.
  void settle(Account& account, double charged, double due);

  /// What was last measured of each rank's speed, where the fastest has 1. Empty at first.
  std::vector<double> speeds() const;
  void remember_speeds(std::vector<double> speeds);

 private:
  void share_out_rest();

  mutable SpinLock mutex_;
  std::list<Account> accounts_{{.group = {.name = "", .share = 1}}};
  std::atomic<int> members_ = 0;
  std::vector<double> speeds_;
};

}  // namespace tagflow::detail
