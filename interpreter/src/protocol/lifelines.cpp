#include "protocol/lifelines.hpp"

#include <algorithm>

namespace tagflow::detail {

Lifelines::Lifelines(Rank rank, int ranks) {
  for (int distance = 1; distance < ranks; distance *= 2) {
    unasked_.push_back((rank - distance + ranks) % ranks);
  }
}

void Lifelines::ask(std::vector<Letter>& letters) {
  for (const Rank neighbour : unasked_) {
    letters.push_back({neighbour, Want{}});
  }
  unasked_.clear();
}

void Lifelines::on_loan(Rank lender) {
  if (std::ranges::count(unasked_, lender) == 0) {
    unasked_.push_back(lender);
  }
}

void Wants::add(Rank borrower) {
  if (std::ranges::count(borrowers_, borrower) == 0) {
    borrowers_.push_back(borrower);
  }
}

std::optional<Rank> Wants::take() {
  if (borrowers_.empty()) {
    return std::nullopt;
  }
  const Rank borrower = borrowers_.front();
  borrowers_.pop_front();
  return borrower;
}

}  // namespace tagflow::detail
