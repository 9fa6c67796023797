#include "runtime/run_table.hpp"

#include <utility>

namespace tagflow::detail {

std::uint64_t RunTable::started() const {
  const std::scoped_lock lock(mutex_);
  return started_;
}

std::vector<Incoming> RunTable::add(std::shared_ptr<ActiveRun> run) {
  const std::scoped_lock lock(mutex_);
  const std::uint64_t number = started_++;
  active_.emplace(number, std::move(run));
  std::vector<Incoming> parcels;
  while (auto early = early_.extract(number)) {
    parcels.push_back(std::move(early.mapped()));
  }
  for (const auto& [first_missed, departure] : departures_) {
    if (first_missed <= number) {
      parcels.push_back(departure);
    }
  }
  return parcels;
}

void RunTable::remove(std::uint64_t number) {
  const std::scoped_lock lock(mutex_);
  active_.erase(number);
}

RunTable::Runs RunTable::recipients(const Header& header, const Incoming& incoming) {
  const std::scoped_lock lock(mutex_);
  if (std::holds_alternative<Departure>(header.message)) {
    departures_.emplace(header.run, incoming);
    return active_from(header.run);
  }
  if (header.run >= started_) {
    early_.emplace(header.run, incoming);
  }
  const auto found = active_.find(header.run);
  return found == active_.end() ? Runs() : Runs{found->second};
}

RunTable::Runs RunTable::active() const {
  const std::scoped_lock lock(mutex_);
  return active_from(0);
}

RunTable::Runs RunTable::active_from(std::uint64_t number) const {
  Runs runs;
  for (auto entry = active_.lower_bound(number); entry != active_.end(); ++entry) {
    runs.push_back(entry->second);
  }
  return runs;
}

}  // namespace tagflow::detail
