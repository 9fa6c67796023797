#include "protocol/window.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace tagflow::detail {

Window::Window(WindowShape shape)
    : shape_(std::move(shape)),
      usual_ages_(shape_.serial_nodes),
      consumed_(shape_.sinks.size()),
      owed_by_rank_(shape_.workers.size()),
      owed_by_age_(shape_.most_ages) {
  for (const int workers : shape_.workers) {
    usual_ages_ += static_cast<std::size_t>(home_credits(workers));
  }
}

bool Window::has_credit() const {
  if (in_flight() >= shape_.most_ages || !best_home()) {
    return false;
  }
  if (in_flight() > 0 && age_bytes_ > shape_.most_bytes / (in_flight() + 1)) {
    return false;
  }
  const bool oldest_is_at_home = owed_by_age_[retired_ % shape_.most_ages] > 0;
  return in_flight() < usual_ages_ || oldest_is_at_home;
}

bool Window::others_want_work() const {
  if (shape_.exits == 0 || in_flight() >= usual_ages_) {
    return false;
  }
  for (std::size_t rank = 0; rank < owed_by_rank_.size(); ++rank) {
    if (std::cmp_not_equal(rank, shape_.rank) && can_be_home(rank)) {
      return true;
    }
  }
  return false;
}

Rank Window::open(std::uint64_t bytes) {
  // The estimate fades, so that one huge item does not narrow the window for good.
  age_bytes_ = std::max(bytes, age_bytes_ - (age_bytes_ / 16));
  const Rank home = best_home().value_or(shape_.rank);
  owed_by_rank_[static_cast<std::size_t>(home)] += shape_.exits;
  owed_by_age_[opened_ % shape_.most_ages] += shape_.exits;
  ++opened_;
  return home;
}

void Window::on(Rank home, const Credit& credit) {
  --owed_by_rank_.at(static_cast<std::size_t>(home));
  --owed_by_age_[credit.age % shape_.most_ages];
  age_bytes_ = std::max(age_bytes_, credit.bytes);
}

void Window::on(Rank /*sender*/, const Consumed& consumed) {
  const auto sink = std::ranges::find(shape_.sinks, consumed.sink) - shape_.sinks.begin();
  Age& ages = consumed_.at(static_cast<std::size_t>(sink));
  ages = std::max(ages, consumed.ages);
  retired_ = std::ranges::min(consumed_);
  age_bytes_ = std::max(age_bytes_, consumed.bytes);
}

bool Window::can_be_home(std::size_t rank) const {
  return owed_by_rank_[rank] + shape_.exits <= home_credits(shape_.workers[rank]) * shape_.exits;
}

double Window::load(std::size_t rank) const {
  const double credits_a_worker = static_cast<double>(owed_by_rank_[rank]) / shape_.workers[rank];
  // The source's own rank can have an age at any time, so one that waits there only holds up those
  // behind it. The first ages are dealt evenly all the same, since they may be all there are.
  const bool is_last_resort =
      std::cmp_equal(rank, shape_.rank) && retired_ > 0 && credits_a_worker >= shape_.exits;
  return is_last_resort ? std::numeric_limits<double>::infinity() : credits_a_worker;
}

std::optional<Rank> Window::best_home() const {
  // The search starts at the source's rank, which wins a tie: its ages cross no wire.
  std::optional<std::size_t> best;
  for (std::size_t step = 0; step < owed_by_rank_.size(); ++step) {
    const std::size_t rank = (static_cast<std::size_t>(shape_.rank) + step) % owed_by_rank_.size();
    if (can_be_home(rank) && (!best || load(rank) < load(*best))) {
      best = rank;
    }
  }
  return best ? std::optional(static_cast<Rank>(*best)) : std::nullopt;
}

}  // namespace tagflow::detail
