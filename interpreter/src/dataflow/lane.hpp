#pragma once

#include <tagflow/graph/value.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "dataflow/position.hpp"

namespace tagflow::detail {

/// The tokens at one input of a serial node, in the order in which it takes them. Not thread-safe.
class Lane {
 public:
  enum class Order : std::uint8_t {
    by_age,
    /// By age, after an absent token that stands for the age before the first.
    lagging,
    /// Any age may be passed by any number of others.
    by_arrival,
    /// As that, but an age counts as consumed only once the older ones are. It keeps the ages in
    /// flight within one window, which a join upstream relies on.
    by_arrival_within_window,
  };

  struct Token {
    Age age = 0;
    Rank home = 0;
    Value value;
  };

  /// The stream has ended once `ends` end tokens have come.
  Lane(Order order, std::size_t most_ages, std::size_t ends);

  void offer(const Position& position, Value value);
  void offer_end(Age ages);

  bool has_next() const { return ring_[taken_ % ring_.size()].has_value(); }
  Token take();

  bool lags() const noexcept { return order_ == Order::lagging; }

  /// Whether nothing more will come, and all that is of use has been taken.
  bool is_exhausted() const;

  Age taken() const noexcept { return taken_; }

  /// How many ages the stream's head may retire.
  Age consumed() const noexcept;

 private:
  void append(Token token);
  void append_held_if_last();

  Order order_;
  std::vector<std::optional<Token>> ring_;
  std::size_t missing_ends_;
  Age length_ = 0;
  Age taken_ = 0;

  // By arrival only.
  Age appended_ = 0;
  /// Discarded tokens go last, so that the ages before a failure are not lost.
  std::vector<Token> held_;
  Age taken_without_a_gap_ = 0;
  std::set<Age> taken_early_;
};

}  // namespace tagflow::detail
