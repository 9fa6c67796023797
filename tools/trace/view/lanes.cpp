#include "trace/view/lanes.hpp"

#include <fmt/core.h>

#include <map>
#include <utility>

namespace tagflow::trace {
namespace {

TimelineLane lane_of(const TracedRun& run, const Load& load, const Thread& thread) {
  const auto rank = static_cast<std::size_t>(thread.rank);
  const bool is_standby = thread.number >= run.setup.ranks[rank].workers;
  return {.rank = thread.rank,
          .name = fmt::format("{} {}", is_standby ? "standby" : "worker", thread.number),
          .first = thread.first,
          .end = thread.end,
          .use = share_of(load.busy[rank][static_cast<std::size_t>(thread.number)], run)};
}

}  // namespace

std::vector<TimelineLane> timeline_lanes(const TracedRun& run, const Load& load) {
  std::map<std::pair<Rank, int>, Thread> threads;
  for (const Thread& thread : run.threads) {
    threads.try_emplace({thread.rank, thread.number}, thread);
  }
  Rank rank = 0;
  for (const detail::RankRecord& record : run.setup.ranks) {
    for (int number = 0; number < record.workers; ++number) {
      threads.try_emplace({rank, number}, Thread{.rank = rank, .number = number});
    }
    ++rank;
  }

  std::vector<TimelineLane> lanes;
  lanes.reserve(threads.size());
  for (const auto& [place, thread] : threads) {
    lanes.push_back(lane_of(run, load, thread));
  }
  return lanes;
}

}  // namespace tagflow::trace
