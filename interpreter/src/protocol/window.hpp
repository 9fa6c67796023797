#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "protocol/messages.hpp"

namespace tagflow::detail {

struct WindowShape {
  /// The source's rank.
  Rank rank = 0;
  /// The workers of every rank.
  std::vector<int> workers{};
  std::vector<NodeId> sinks{};
  /// The stream's serial nodes, source and sinks included.
  std::size_t serial_nodes = 0;
  /// The nodes through which an age leaves its home, each of which returns a Credit. With none,
  /// the stream has no work for a home.
  int exits = 0;
  /// Limits on what is in flight.
  std::size_t most_ages = 1;
  std::size_t most_bytes = 0;
};

/// How many ages a rank may be home to: one running and one waiting for each worker, and one on
/// the wire.
constexpr int home_credits(int workers) {
  return (2 * workers) + 1;
}

/// Decides when a source may open another age, and which rank is that age's home.
/// A plain state machine; not thread-safe.
///
/// The usual window is just wide enough to keep every worker and serial node busy. It widens,
/// within the limits, only while the oldest age is still being worked on at its home: more ages
/// get past a slow item, but would only queue up before a slow sink.
class Window {
 public:
  explicit Window(WindowShape shape);

  bool has_credit() const;

  /// Whether another rank could use an age right now.
  bool others_want_work() const;

  /// Opens the next age, whose first token holds `bytes`, and returns its home: the rank with the
  /// least work for each of its workers. Needs `has_credit()`.
  Rank open(std::uint64_t bytes);

  void on(Rank home, const Credit& credit);
  void on(Rank sender, const Consumed& consumed);

  Age opened() const noexcept { return opened_; }

  /// The ages that every sink has consumed.
  Age retired() const noexcept { return retired_; }

 private:
  std::uint64_t in_flight() const noexcept { return opened_ - retired_; }
  bool can_be_home(std::size_t rank) const;
  double load(std::size_t rank) const;
  std::optional<Rank> best_home() const;

  WindowShape shape_;
  std::size_t usual_ages_;
  Age opened_ = 0;
  Age retired_ = 0;
  /// The size of the largest recent token.
  std::uint64_t age_bytes_ = 0;
  /// The ages that each sink has consumed, in the order of `shape_.sinks`.
  std::vector<Age> consumed_;
  /// Credits that have not come back, by rank, and by age modulo `most_ages`.
  std::vector<int> owed_by_rank_;
  std::vector<int> owed_by_age_;
};

}  // namespace tagflow::detail
