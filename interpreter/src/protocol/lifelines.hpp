#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "protocol/messages.hpp"

namespace tagflow::detail {

// An idle rank asks a few fixed neighbours for work, once, and its Want stands until it is served.
// So idle ranks are silent, and no timer is needed. The neighbours lie 1, 2, 4, ... ranks back,
// which lets work reach every rank in a logarithmic number of loans. Neither class is thread-safe.

/// The borrower's side.
class Lifelines {
 public:
  Lifelines(Rank rank, int ranks);

  /// Asks each neighbour that holds no Want of ours.
  void ask(std::vector<Letter>& letters);

  void on_loan(Rank lender);

 private:
  std::vector<Rank> unasked_;
};

/// The lender's side.
class Wants {
 public:
  void add(Rank borrower);
  bool empty() const noexcept { return borrowers_.empty(); }

  using Filter = std::function<bool(Rank)>;

  bool has(const Filter& is_fit) const;
  /// Removes the oldest that is fit.
  std::optional<Rank> take(const Filter& is_fit);

 private:
  std::deque<Rank> borrowers_;
};

}  // namespace tagflow::detail
