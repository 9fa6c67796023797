#pragma once

#include <tagflow/graph/placement.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "protocol/messages.hpp"

namespace tagflow::detail {

/// How many batches a rank may be home to at first: one running and one waiting for each worker,
/// and one on the wire.
constexpr int home_credits(int workers) {
  return (2 * workers) + 1;
}

/// Keeps account of the work that a stream has given each rank, and knows which should get more.
/// Each step takes logarithmic time in the ranks. Not thread-safe.
class Homes {
 public:
  /// Some rank must not be `barred`.
  Homes(Rank own_rank, const std::vector<int>& workers, const RankSet& barred);

  /// Of the ranks with credit, the one with the least work for each worker. The head's own rank
  /// wins a tie, since its ages cross no wire. But it can have a batch at any time, so one that
  /// waits there only holds up those behind it: once `under_way`, it queues them last.
  std::optional<Rank> best(bool under_way) const;

  /// For a live stream: with or without credit. The head's own rank is slow to give up its last
  /// free worker, which the source's next call will need.
  Rank least_loaded() const;
  bool other_has_credit() const;

  /// All that the ranks can hold.
  std::size_t capacity() const noexcept { return capacity_; }

  void assign(Rank home);

  /// A rank that had all its credit and still ran dry gets more, if `batch_bytes` are few: its
  /// tasks are short against the time that the head takes to come round.
  void return_credit(Rank home, std::uint64_t batch_bytes);

  /// A batch whose kernel waits holds no worker, and so does not count.
  void set_waiting(Rank home, int kernels);
  /// By rank, where the fastest has 1. A batch then goes where it would be done first.
  void set_speeds(const std::vector<double>& speeds);

 private:
  struct Account {
    int workers = 1;
    int credits = home_credits(workers);
    int owed = 0;
    int waiting = 0;
    double speed = 1;
    /// Whether the last batch that it got used up its credit.
    bool was_filled = false;
    bool is_barred = false;
  };

  /// Whether a rank is full, the time in which it would do a batch, and how far it comes after the
  /// head's own.
  using Standing = std::tuple<bool, double, Rank>;

  static bool is_full(const Account& account);
  static double load_of(const Account& account);
  Rank best_other() const;
  Standing standing(Rank rank) const;

  template <class Change>
  void update(Rank rank, Change change);

  Rank own_rank_;
  std::vector<Account> accounts_;
  std::size_t capacity_ = 0;
  std::set<Standing> others_;
};

}  // namespace tagflow::detail
