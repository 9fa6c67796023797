#include "protocol/homes.hpp"

#include <utility>

namespace tagflow::detail {

Homes::Homes(Rank own_rank, const std::vector<int>& workers, const RankSet& barred)
    : own_rank_(own_rank) {
  for (Rank rank = 0; const int count : workers) {
    accounts_.push_back({.workers = count, .is_barred = barred.contains(rank++)});
    capacity_ += accounts_.back().is_barred ? 0 : static_cast<std::size_t>(home_credits(count));
  }
  for (Rank rank = 0; rank < std::ssize(workers); ++rank) {
    if (rank != own_rank && !barred.contains(rank)) {
      others_.insert(standing(rank));
    }
  }
}

std::optional<Rank> Homes::best(bool under_way) const {
  if (!other_has_credit()) {
    const bool is_filled = is_full(accounts_[static_cast<std::size_t>(own_rank_)]);
    return is_filled ? std::nullopt : std::optional(own_rank_);
  }
  const auto [own_is_full, own_time, own_distance] = standing(own_rank_);
  const auto [other_is_full, other_time, distance] = *others_.begin();
  const bool would_queue =
      under_way && load_of(accounts_[static_cast<std::size_t>(own_rank_)]) >= 1;
  return !own_is_full && !would_queue && own_time <= other_time ? own_rank_ : best_other();
}

Rank Homes::least_loaded() const {
  const Account& own = accounts_[static_cast<std::size_t>(own_rank_)];
  if (own.is_barred) {
    return best_other();
  }
  const bool takes_last_worker = own.owed - own.waiting + 1 >= own.workers;
  const double own_time = (load_of(own) + (takes_last_worker ? 1.5 : 1)) / own.speed;
  return others_.empty() || own_time <= std::get<double>(*others_.begin()) ? own_rank_
                                                                           : best_other();
}

Rank Homes::best_other() const {
  return (own_rank_ + std::get<Rank>(*others_.begin())) % static_cast<Rank>(accounts_.size());
}

bool Homes::other_has_credit() const {
  return !others_.empty() && !std::get<bool>(*others_.begin());
}

template <class Change>
void Homes::update(Rank rank, Change change) {
  Account& account = accounts_.at(static_cast<std::size_t>(rank));
  if (rank == own_rank_ || account.is_barred) {
    change(account);
    return;
  }
  auto entry = others_.extract(standing(rank));
  change(account);
  entry.value() = standing(rank);
  others_.insert(std::move(entry));
}

void Homes::assign(Rank home) {
  update(home, [](Account& account) {
    ++account.owed;
    account.was_filled = is_full(account);
  });
}

void Homes::return_credit(Rank home, std::uint64_t batch_bytes) {
  constexpr std::uint64_t spare_bytes_a_worker = 1 << 20;
  update(home, [&](Account& account) {
    const bool ran_dry = --account.owed == 0 && account.was_filled && home != own_rank_;
    const int extra = account.credits + 1 - home_credits(account.workers);
    const bool is_cheap = extra <= 2 * home_credits(account.workers) &&
                          std::cmp_less_equal(batch_bytes / static_cast<unsigned>(account.workers),
                                              spare_bytes_a_worker / static_cast<unsigned>(extra));
    if (ran_dry && is_cheap) {
      ++account.credits;
      ++capacity_;
    }
  });
}

void Homes::set_waiting(Rank home, int kernels) {
  update(home, [this, kernels](Account& account) {
    capacity_ -= static_cast<std::size_t>(std::exchange(account.waiting, kernels));
    capacity_ += static_cast<std::size_t>(kernels);
  });
}

void Homes::set_speeds(const std::vector<double>& speeds) {
  for (Rank rank = 0; rank < std::ssize(speeds); ++rank) {
    update(rank, [&](Account& account) { account.speed = speeds[static_cast<std::size_t>(rank)]; });
  }
}

double Homes::load_of(const Account& account) {
  return static_cast<double>(account.owed - account.waiting) / account.workers;
}

bool Homes::is_full(const Account& account) {
  return account.is_barred || account.owed >= account.credits + account.waiting;
}

Homes::Standing Homes::standing(Rank rank) const {
  const Account& account = accounts_[static_cast<std::size_t>(rank)];
  const auto ranks = static_cast<Rank>(accounts_.size());
  return {is_full(account), (load_of(account) + 1) / account.speed,
          (rank - own_rank_ + ranks) % ranks};
}

}  // namespace tagflow::detail
