#include <fmt/core.h>

#include <algorithm>

#include "trace/reports/reports.hpp"

namespace tagflow::trace {

std::string_view state_of(const TracedRun& run) {
  if (!run.ending) {
    return "unfinished";
  }
  if (!run.ending->error.empty()) {
    return run.ending->stalls.empty() ? "failed" : "stalled";
  }
  return run.ending->cancelled ? "cancelled" : "finished";
}

std::uint64_t lost_events(const TracedRun& run) {
  std::uint64_t lost = 0;
  for (const detail::StatusRecord& status : run.statuses) {
    lost += status.lost_events;
  }
  return lost;
}

std::string spell_split(const TimeSplit& split) {
  const auto part = [whole = std::max<Time>(total(split), 1)](Time time) {
    return fmt::format("{} ({})", spell_time(time), spell_share(seconds(time) / seconds(whole)));
  };
  return fmt::format("compute {}, queue {}, network {}, waiting for order {}", part(split.compute),
                     part(split.queue), part(split.network), part(split.order));
}

Json split_json(const TimeSplit& split) {
  return {{"seconds", seconds(total(split))},
          {"compute_seconds", seconds(split.compute)},
          {"queue_seconds", seconds(split.queue)},
          {"network_seconds", seconds(split.network)},
          {"order_seconds", seconds(split.order)}};
}

Json delay_json(const TracedRun& run, const Delay& delay) {
  return {{"part", name_of(delay.kind)},
          {"node", delay.node ? Json(run.setup.nodes[*delay.node].name) : Json()}};
}

Json firing_json(const TracedRun& run, FiringId firing) {
  const Call& call = run.firings[firing];
  return {{"node", run.setup.nodes[call.node].name},
          {"tag", spell_tag(run, firing)},
          {"age", has_tag(call) ? Json(call.age) : Json()},
          {"label", label_of(run, firing)},
          {"outcome", name_of(call.outcome)},
          {"rank", rank_of(run, firing)},
          {"worker", run.threads[call.thread].number},
          {"fireable_seconds", seconds(call.fireable)},
          {"start_seconds", seconds(call.start)},
          {"seconds", seconds(call.end - call.start)}};
}

}  // namespace tagflow::trace
