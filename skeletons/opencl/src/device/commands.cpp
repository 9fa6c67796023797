#include "device/commands.hpp"

#include <algorithm>
#include <ranges>

namespace tagflow::opencl::detail {
namespace {

constexpr std::size_t most_pending = 256;

bool is_complete(const cl::Event& event) {
  return event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_COMPLETE;
}

}  // namespace

Clock::time_point await(const std::vector<cl::Event>& events, Firing* firing) {
  const auto block = [&events] {
    // The latest first, so that the thread is woken once.
    for (const cl::Event& event : events | std::views::reverse) {
      event.wait();
    }
    return Clock::now();
  };
  // A thread waits, and no callback: some drivers take milliseconds to make those.
  return firing == nullptr || std::ranges::all_of(events, is_complete) ? block()
                                                                       : firing->hand_off(block);
}

Commands::~Commands() {
  for (const Command& command : pending_) {
    clWaitForEvents(1, &command.event());
  }
}

void Commands::keep_pace() {
  if (pending_.size() >= most_pending) {
    finish_oldest(most_pending / 2);
  }
}

Clock::time_point Commands::finish_oldest(std::size_t count) {
  std::vector<cl::Event> events;
  events.reserve(count);
  for (const Command& command : pending_ | std::views::take(count)) {
    events.push_back(command.event);
  }
  const Clock::time_point done = await(events, firing_);
  for (; count > 0; --count) {
    if (trail_) {
      trace(pending_.front());
    }
    pending_.pop_front();
  }
  return done;
}

/// A device has a clock of its own. The moment of enqueueing is known on both.
void Commands::trace(const Command& command) const {
  const cl::Event& event = command.event;
  const cl_ulong enqueued = event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>();
  const auto on_host = [&](cl_ulong time) {
    const std::chrono::nanoseconds later(static_cast<std::int64_t>(time - enqueued));
    return std::clamp(command.enqueued + later, command.enqueued, Clock::now());
  };
  trail_->add({.action = command.action,
               .device = command.device->info().name,
               .subject = command.subject,
               .amount = command.amount,
               .start = on_host(event.getProfilingInfo<CL_PROFILING_COMMAND_START>()),
               .end = on_host(event.getProfilingInfo<CL_PROFILING_COMMAND_END>())});
}

}  // namespace tagflow::opencl::detail
