#include "dataflow/firing/running_kernels.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace tagflow::detail {

RunningKernels::RunningKernels(const Layout& layout, const Stops& stops)
    : layout_(layout),
      stops_(stops),
      slots_(static_cast<std::size_t>(layout.cluster().threads)),
      waits_(layout.streams()) {}

RunningKernels::Waiting::Waiting(RunningKernels& running, Slot& slot)
    : running_(running), slot_(slot), call_(slot.call()) {
  const std::scoped_lock lock(running_.mutex_);
  running_.waiting_.insert(call_);
  running_.count_wait(call_.node, 1);
  slot_.leave();
}

RunningKernels::Waiting::~Waiting() {
  const std::scoped_lock lock(running_.mutex_);
  running_.waiting_.extract(call_);
  running_.count_wait(call_.node, -1);
  slot_.enter(call_);
}

void RunningKernels::count_wait(NodeId node, int change) {
  // A device does one thing at a time, so more ages would only queue up for it.
  if (layout_.is_at_home(node) && !layout_.graph()[node].offloads) {
    waits_[layout_.links(node).input_stream].count += change;
  }
}

void RunningKernels::report_waits(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  for (StreamId stream = 0; stream < waits_.size(); ++stream) {
    Waits& waits = waits_[stream];
    if (std::exchange(waits.reported, waits.count) != waits.count) {
      effects.letters.push_back(
          {layout_.rank_of_head(stream), KernelsWaiting{.stream = stream, .count = waits.count}});
    }
  }
}

void RunningKernels::time_calls(Clock::time_point now) {
  const std::scoped_lock lock(mutex_);
  if (now < next_look_) {
    return;
  }
  next_look_ = now + std::chrono::milliseconds(50);
  update(first_seen_, all_calls(), now);
}

std::vector<RunningCall> RunningKernels::oldest_calls(Clock::time_point now) {
  constexpr std::size_t most_calls = 4;
  const std::scoped_lock lock(mutex_);
  std::vector<RunningCall> calls;
  for (const Call& call : all_calls()) {
    calls.push_back({call.node, call.age, now - first_seen_.try_emplace(call, now).first->second,
                     waiting_.contains(call)});
  }
  std::ranges::sort(calls, {},
                    [](const RunningCall& call) { return std::pair(-call.time, call.age); });
  calls.resize(std::min(calls.size(), most_calls));
  return calls;
}

void RunningKernels::name_stragglers(Clock::time_point now, Effects& effects) {
  constexpr std::chrono::milliseconds patience(500);
  const std::scoped_lock lock(mutex_);
  std::vector<Call> calls = all_calls();
  std::erase_if(calls, [this](const Call& call) {
    return !stops_.is_stop_requested(layout_.links(call.node).output_stream);
  });
  update(seen_after_stop_, calls, now);
  for (const auto& [call, since] : seen_after_stop_) {
    if (now - since >= patience && named_.insert(call.node).second) {
      effects.notices.push_back(fmt::format(
          "waiting for node \"{}\" at age {} on rank {}, which goes on 0.5 s after the stop",
          layout_.graph()[call.node].name, call.age, layout_.rank()));
    }
  }
}

void RunningKernels::update(Sightings& sightings, const std::vector<Call>& calls,
                            Clock::time_point now) {
  Sightings still_running;
  for (const Call& call : calls) {
    still_running.emplace(call, sightings.try_emplace(call, now).first->second);
  }
  sightings = std::move(still_running);
}

std::vector<RunningKernels::Call> RunningKernels::all_calls() const {
  std::vector<Call> calls(waiting_.begin(), waiting_.end());
  for (const Slot& slot : slots_) {
    if (const Call call = slot.call(); call.node != no_node) {
      calls.push_back(call);
    }
  }
  return calls;
}

}  // namespace tagflow::detail
