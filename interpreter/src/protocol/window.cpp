#include "protocol/window.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

namespace tagflow::detail {
namespace {

/// What the results that wait behind a slow item may hold.
constexpr std::uint64_t spare_bytes_a_worker = std::uint64_t{4} << 20;

/// An estimate fades, so that one huge item does not narrow the window for good.
std::uint64_t faded(std::uint64_t bytes) {
  return bytes - (bytes / 16);
}

}  // namespace

Window::Window(WindowShape shape)
    : shape_(std::move(shape)),
      homes_(shape_.rank, shape_.workers, shape_.exits),
      spare_bytes_(spare_bytes_a_worker * static_cast<std::uint64_t>(std::reduce(
                                              shape_.workers.begin(), shape_.workers.end()))),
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

bool Window::is_read() const {
  return !std::ranges::all_of(readings_, &Reading::closed);
}

}  // namespace tagflow::detail
