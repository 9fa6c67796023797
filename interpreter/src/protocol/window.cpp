#include "protocol/window.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tagflow::detail {
namespace {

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
      homes_(shape_.rank, shape_.workers, shape_.exits),
      spare_bytes_(spare_bytes_for(shape_.workers)),
      readings_(shape_.readers.size()),
      owed_by_age_(shape_.most_ages) {}

bool Window::has_credit() const {
  if (in_flight() >= shape_.most_ages || !homes_.best(retired_ > 0)) {
    return false;
  }
  if (in_flight() > 0 && age_bytes_ > shape_.most_bytes / (in_flight() + 1)) {
    return false;
  }
  const bool oldest_is_at_home = owed_by_age_[retired_ % shape_.most_ages] > 0;
  const bool has_room_for_results = result_bytes_ <= spare_bytes_ / (in_flight() + 1);
  return in_flight() < usual_ages() || (oldest_is_at_home && has_room_for_results);
}

bool Window::others_want_work() const {
  // Far past the usual width, the oldest age may be waiting for a worker of this very rank.
  return in_flight() < 3 * usual_ages() && homes_.other_has_credit();
}

Rank Window::open(std::uint64_t bytes) {
  age_bytes_ = std::max(bytes, faded(age_bytes_));
  // The first ages are dealt evenly, since they may be all there are.
  const Rank home = homes_.best(retired_ > 0).value_or(shape_.rank);
  homes_.assign(home);
  owed_by_age_[opened_ % shape_.most_ages] += shape_.exits;
  ++opened_;
  return home;
}

void Window::on(Rank home, const Credit& credit) {
  age_bytes_ = std::max(age_bytes_, credit.bytes);
  result_bytes_ = std::max(credit.bytes, faded(result_bytes_));
  homes_.return_credit(home, age_bytes_);
  --owed_by_age_[credit.age % shape_.most_ages];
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
  age_bytes_ = std::max(age_bytes_, consumed.bytes);
}

std::size_t Window::usual_ages() const noexcept {
  // With no work for a home, the spare ages only cover the wire's delay, and a large one needs
  // none.
  const bool needs_credits = shape_.exits > 0 || age_bytes_ <= spare_bytes_;
  return shape_.serial_nodes + (needs_credits ? homes_.capacity() : 1);
}

bool Window::is_read() const {
  return !std::ranges::all_of(readings_, &Reading::closed);
}

}  // namespace tagflow::detail
