#include "protocol/window.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tagflow::detail {
namespace {

/// Beyond this, a batch saves nothing against the handling of its bytes.
constexpr std::uint64_t most_bytes_a_batch = std::uint64_t{256} << 10;

/// An estimate fades, so that one huge item does not narrow the window for good.
std::uint64_t faded(std::uint64_t bytes) {
  return bytes - (bytes / 16);
}

}  // namespace

std::size_t spare_bytes_for(const std::vector<int>& workers) {
  constexpr std::size_t spare_bytes_a_worker = std::size_t{4} << 20;
  return spare_bytes_a_worker *
         static_cast<std::size_t>(std::reduce(workers.begin(), workers.end()));
}

Window::Window(WindowShape shape)
    : shape_(std::move(shape)),
      homes_(shape_.rank, shape_.workers, shape_.barred_homes),
      spare_bytes_(spare_bytes_for(shape_.workers)),
      opened_(shape_.first_age),
      retired_(shape_.first_age),
      readings_(shape_.readers.size(), {.consumed = shape_.first_age}) {}

std::optional<Shortage> Window::exceeded_limit() const {
  if (in_flight() >= shape_.most_ages || batches_in_flight() >= shape_.most_batches) {
    return Shortage::ages;
  }
  if (in_flight() > 0 && age_bytes_ > shape_.most_bytes / (in_flight() + 1)) {
    return Shortage::bytes;
  }
  return std::nullopt;
}

std::optional<Shortage> Window::shortage() const {
  const std::optional<Shortage> limit = exceeded_limit();
  if (limit != Shortage::ages && !best_home()) {
    return Shortage::homes;
  }
  if (limit) {
    return limit;
  }
  const bool has_room = batches_in_flight() < usual_batches() ||
                        (is_oldest_at_home() && result_bytes_ <= spare_bytes_ / (in_flight() + 1));
  return has_room ? std::nullopt : std::optional(Shortage::readers);
}

std::size_t Window::credit(std::size_t wanted) const {
  const std::uint64_t bytes = std::max<std::uint64_t>(age_bytes_, 1);
  const std::uint64_t most_ages = std::min(shape_.most_ages, shape_.most_bytes / bytes);
  const std::uint64_t room = most_ages - std::min(in_flight(), most_ages);
  return std::max<std::size_t>(1, std::min({wanted, room, most_bytes_a_batch / bytes}));
}

Age Window::horizon() const {
  if (in_flight() <= usual_batches()) {
    return no_horizon;
  }
  const std::uint64_t affordable = shape_.most_bytes / std::max<std::uint64_t>(age_bytes_, 1);
  const std::uint64_t allowed = std::max<std::uint64_t>(affordable, usual_batches());
  return in_flight() > allowed ? retired_ + allowed : no_horizon;
}

bool Window::others_want_work() const {
  // Far past the usual width, the oldest age may be waiting for a worker of this very rank.
  return shape_.exits > 0 && homes_.other_has_credit() && batches_in_flight() < 3 * usual_batches();
}

Rank Window::open(std::size_t ages, std::uint64_t bytes) {
  const Rank last_resort =
      shape_.barred_homes.contains(shape_.rank) ? homes_.least_loaded() : shape_.rank;
  return open_at(best_home().value_or(last_resort), ages, bytes);
}

Rank Window::open_live(std::uint64_t bytes) {
  return open_at(shape_.exits > 0 ? homes_.least_loaded() : shape_.rank, 1, bytes);
}

Rank Window::open_at(Rank home, std::size_t ages, std::uint64_t bytes) {
  age_bytes_ = std::max(bytes, faded(age_bytes_));
  if (shape_.exits > 0) {
    homes_.assign(home);
    add_visit(ages, true);
  }
  opened_ += ages;
  batch_ends_.push_back(opened_);
  return home;
}

void Window::open_gaps(std::size_t ages) {
  if (shape_.exits > 0) {
    add_visit(ages, false);
  }
  opened_ += ages;
}

void Window::add_visit(std::size_t ages, bool holds_credit) {
  visits_.push_back({.first = opened_,
                     .end = opened_ + ages,
                     .tokens_owed = ages * static_cast<std::uint64_t>(shape_.exits),
                     .holds_credit = holds_credit});
}

void Window::on(Rank /*sender*/, const Balance& balance) {
  homes_.set_speeds(balance.speeds);
}

void Window::on(Rank home, const Credit& credit) {
  age_bytes_ = std::max(age_bytes_, credit.bytes);
  result_bytes_ = std::max(credit.bytes, faded(result_bytes_));
  const auto visit = std::ranges::upper_bound(visits_, credit.age, {}, &Visit::end);
  visit->tokens_owed -= credit.items;
  if (visit->tokens_owed > 0) {
    return;
  }
  if (visit->holds_credit) {
    homes_.return_credit(home, age_bytes_ * (visit->end - visit->first));
  }
  visits_.erase(visit);
}

void Window::on(Rank home, const KernelsWaiting& waiting) {
  homes_.set_waiting(home, waiting.count);
}

void Window::on(Rank /*sender*/, const Consumed& consumed) {
  const auto reader = std::ranges::find(shape_.readers, consumed.reader) - shape_.readers.begin();
  Reading& reading = readings_.at(static_cast<std::size_t>(reader));
  reading.consumed = std::max(reading.consumed, consumed.ages);
  reading.closed = reading.closed || consumed.closed;
  retired_ = std::ranges::min(readings_, {}, &Reading::consumed).consumed;
  while (!batch_ends_.empty() && batch_ends_.front() <= retired_) {
    batch_ends_.pop_front();
  }
  age_bytes_ = std::max(age_bytes_, consumed.bytes);
}

std::optional<Rank> Window::best_home() const {
  // The first ages are dealt evenly, since they may be all there are.
  return shape_.exits > 0 ? homes_.best(retired_ > shape_.first_age) : shape_.rank;
}

bool Window::is_oldest_at_home() const {
  const auto visit = std::ranges::upper_bound(visits_, retired_, {}, &Visit::end);
  return visit != visits_.end() && visit->first <= retired_;
}

std::size_t Window::usual_batches() const noexcept {
  // With no work for a home, the spare ages only cover the wire's delay, and a large one needs
  // none.
  const bool needs_credits = shape_.exits > 0 || age_bytes_ <= spare_bytes_;
  return shape_.serial_nodes + (needs_credits ? homes_.capacity() : 1);
}

bool Window::is_read() const {
  return !std::ranges::all_of(readings_, &Reading::closed);
}

}  // namespace tagflow::detail
