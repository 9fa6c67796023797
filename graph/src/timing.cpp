#include <fmt/format.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/timing.hpp>

#include <cmath>

namespace tagflow::detail {

void check_time(const std::string& what, std::chrono::duration<double> time) {
  const bool is_in_range = time >= std::chrono::microseconds(1) && time <= std::chrono::hours(24);
  // A duration's `>=` is the opposite of its `<`, and so lets NaN through.
  if (!is_in_range || std::isnan(time.count())) {
    throw UsageError(
        fmt::format("{} must be from 1 microsecond to 24 hours, not {} s", what, time.count()));
  }
}

void check_timing(const Live& live) {
  check_time("a live source's deadline", live.deadline);
  if (live.period && live.period->count() != 0) {
    check_time("a live source's period", *live.period);
  }
  if (live.clock) {
    check_time("a shared clock's period", live.clock->period);
  }
}

void check_group(const Group& group) {
  if (group.name.empty()) {
    throw UsageError("a group needs a name");
  }
  const bool is_in_range = group.share > 0 && group.share <= 1;
  if (!is_in_range) {
    throw UsageError(fmt::format("the share of group \"{}\" must be above 0 and at most 1, not {}",
                                 group.name, group.share));
  }
}

}  // namespace tagflow::detail
