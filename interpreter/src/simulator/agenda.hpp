#pragma once

#include <functional>
#include <map>
#include <utility>

#include "clock.hpp"

namespace tagflow::detail {

/// Virtual time: what is to happen, in order. Events of the same moment keep the order in which
/// they were added, so a simulation is the same every time.
class Agenda {
 public:
  using Event = std::function<void()>;

  Clock::time_point now() const noexcept { return now_; }

  void at(Clock::time_point time, Event event) { events_.emplace(time, std::move(event)); }
  void after(Clock::duration delay, Event event) { at(now_ + delay, std::move(event)); }

  /// Moves on to the next event, of which there must be one, and lets it happen.
  void advance() {
    const auto next = events_.extract(events_.begin());
    now_ = std::max(now_, next.key());
    next.mapped()();
  }

 private:
  Clock::time_point now_;
  std::multimap<Clock::time_point, Event> events_;
};

}  // namespace tagflow::detail
