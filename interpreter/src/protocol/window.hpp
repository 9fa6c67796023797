#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <optional>
#include <vector>

#include "protocol/homes.hpp"
#include "protocol/messages.hpp"
#include "trace/format.hpp"

namespace tagflow::detail {

/// What the results that wait behind a slow item may hold, given the workers of every rank.
std::size_t spare_bytes_for(const std::vector<int>& workers);

struct WindowShape {
  /// The rank of the stream's head.
  Rank rank = 0;
  /// The workers of every rank.
  std::vector<int> workers{};
  RankSet barred_homes{};
  std::vector<Port> readers{};
  /// The stream's serial nodes, its head and readers included.
  std::size_t serial_nodes = 0;
  /// The outputs through which an age leaves its home. With none, the stream has no work for one.
  int exits = 0;
  /// Above zero if the run is resumed.
  Age first_age = 0;
  /// Limits on what is in flight.
  std::size_t most_ages = 1;
  std::size_t most_batches = SIZE_MAX;
  std::size_t most_bytes = 0;
};

/// Decides when a stream's head may open another batch of ages, and which rank is their home.
/// A plain state machine; not thread-safe.
///
/// The usual window is just wide enough to keep every worker and serial node busy with a batch. It
/// widens, within the limits, only while the oldest age is still being worked on at its home: more
/// ages get past a slow item, but would only queue up before a slow sink.
class Window {
 public:
  explicit Window(WindowShape shape);

  bool has_credit() const { return !shortage(); }
  std::optional<Shortage> shortage() const;

  /// How many of the ages that are `wanted` the next batch may have. Needs credit.
  std::size_t credit(std::size_t wanted) const;
  /// The first of the open ages that should wait, for the sake of the byte budget.
  Age horizon() const;
  /// Whether another rank could use a batch right now.
  bool others_want_work() const;

  /// Opens so many ages, whose largest first token holds `bytes`, and returns their home. The ages
  /// of one `credit` may be opened in several steps.
  Rank open(std::size_t ages, std::uint64_t bytes);

  // For a live stream, which may go beyond the usual width.

  /// Whether another age would keep to the limits that hold however wide the window is.
  bool is_within_limits() const { return !exceeded_limit(); }
  /// Opens one age at the rank that would be done with it first, and returns that.
  Rank open_live(std::uint64_t bytes);
  /// Ages with no item hold no credit, and the head's own rank is their home.
  Age room_for_gaps() const noexcept { return shape_.most_ages - in_flight(); }
  void open_gaps(std::size_t ages);

  void on(Rank sender, const Balance& balance);
  void on(Rank home, const Credit& credit);
  void on(Rank home, const KernelsWaiting& waiting);
  void on(Rank sender, const Consumed& consumed);

  Age opened() const noexcept { return opened_; }

  /// The ages that every reader has consumed.
  Age retired() const noexcept { return retired_; }

  /// Whether some reader wants more.
  bool is_read() const;

 private:
  struct Reading {
    Age consumed = 0;
    bool closed = false;
  };

  /// A batch that has yet to leave its home.
  struct Visit {
    Age first = 0;
    Age end = 0;
    std::uint64_t tokens_owed = 0;
    bool holds_credit = true;
  };

  std::uint64_t in_flight() const noexcept { return opened_ - retired_; }
  std::size_t batches_in_flight() const noexcept { return batch_ends_.size(); }
  std::optional<Shortage> exceeded_limit() const;
  Rank open_at(Rank home, std::size_t ages, std::uint64_t bytes);
  void add_visit(std::size_t ages, bool holds_credit);
  std::size_t usual_batches() const noexcept;
  std::optional<Rank> best_home() const;
  bool is_oldest_at_home() const;

  WindowShape shape_;
  Homes homes_;
  std::uint64_t spare_bytes_;
  Age opened_;
  Age retired_;
  /// The size of the largest recent token, and of the largest that has left a home.
  std::uint64_t age_bytes_ = 0;
  std::uint64_t result_bytes_ = 0;
  /// In the order of `shape_.readers`.
  std::vector<Reading> readings_;
  // Both sorted. A credit may come after its ages have retired.
  std::deque<Age, PoolAllocator<Age>> batch_ends_;
  std::deque<Visit, PoolAllocator<Visit>> visits_;
};

}  // namespace tagflow::detail
