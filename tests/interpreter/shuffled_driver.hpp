#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <random>
#include <utility>
#include <variant>
#include <vector>

#include "dataflow/execution.hpp"

namespace tagflow::testing {

/// Drives one run on many ranks from a single thread, and picks the next instruction to fire or
/// parcel to deliver at random. So it reaches orders of events that real threads seldom do.
class ShuffledDriver final : detail::FiringHost {
 public:
  ShuffledDriver(detail::Cluster cluster, const std::function<detail::Graph(Rank)>& build)
      : outcomes_(cluster.workers.size()) {
    for (cluster.rank = 0; std::cmp_less(cluster.rank, outcomes_.size()); ++cluster.rank) {
      ranks_.emplace_back(0, detail::Layout(build(cluster.rank), cluster));
      ranks_.back().start(std::nullopt, effects_);
      collect(cluster.rank);
    }
  }

  /// Returns false if nothing is left to happen.
  bool step(std::mt19937& random) {
    if (events_.empty()) {
      return false;
    }
    std::swap(events_[random() % events_.size()], events_.back());
    Event event = std::move(events_.back());
    events_.pop_back();
    if (auto* instruction = std::get_if<detail::Instruction>(&event.what)) {
      execution(event.rank).fire(std::move(*instruction), *this, effects_);
    } else {
      detail::ParcelReader reader(std::get<detail::Parcel>(event.what));
      detail::Header header;
      reader(header);
      execution(event.rank).receive(event.cause, header.message, reader, effects_);
    }
    collect(event.rank);
    return true;
  }

  void cancel(Rank rank) {
    execution(rank).cancel(effects_);
    collect(rank);
  }

  /// By rank; none for a rank that has not heard the end.
  const std::vector<std::optional<detail::Outcome>>& outcomes() const { return outcomes_; }

 private:
  struct Event {
    Rank rank = 0;
    Rank cause = 0;
    std::variant<detail::Instruction, detail::Parcel> what;
  };

  int number() const noexcept override { return 0; }
  void sleep_until(detail::Clock::time_point /*time*/) override {}

  detail::Execution& execution(Rank rank) { return ranks_[static_cast<std::size_t>(rank)]; }

  void collect(Rank rank) {
    for (detail::Instruction& instruction : effects_.fireable) {
      events_.push_back({rank, rank, std::move(instruction)});
    }
    for (detail::AddressedParcel& addressed : effects_.parcels) {
      events_.push_back({addressed.to, rank, std::move(addressed.parcel)});
    }
    if (effects_.outcome) {
      outcomes_[static_cast<std::size_t>(rank)] = effects_.outcome;
    }
    effects_ = {};
  }

  std::deque<detail::Execution> ranks_;
  std::vector<std::optional<detail::Outcome>> outcomes_;
  std::vector<Event> events_;
  detail::Effects effects_;
};

}  // namespace tagflow::testing
