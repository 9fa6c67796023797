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

bool Wants::has(const Filter& is_fit) const {
  return std::ranges::any_of(borrowers_, is_fit);
}

std::optional<Rank> Wants::take(const Filter& is_fit) {
  const auto oldest = std::ranges::find_if(borrowers_, is_fit);
  if (oldest == borrowers_.end()) {
    return std::nullopt;
  }
  const Rank borrower = *oldest;
  borrowers_.erase(oldest);
  return borrower;
}

}  // namespace tagflow::detail
