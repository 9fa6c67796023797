#pragma once

#include <tagflow/graph/offloading.hpp>

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "device/device.hpp"

namespace tagflow::opencl::detail {

using tagflow::detail::DeviceAction;
using tagflow::detail::DeviceTrail;
using Clock = std::chrono::steady_clock;

/// Waits for `events`: through `firing`, or if that is null by blocking. Returns when they were
/// seen to be done, which may be well before a busy worker comes back to the firing.
Clock::time_point await(const std::vector<cl::Event>& events, Firing* firing);

/// The commands that one caller has enqueued and has yet to wait for. It keeps what they use alive,
/// and traces them once they are done.
class Commands {
 public:
  /// Either may be null.
  Commands(Firing* firing, std::shared_ptr<DeviceTrail> trail)
      : firing_(firing), trail_(std::move(trail)) {}
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;
  /// After a failure, blocks until the device has let go of the memory.
  ~Commands();

  Firing* firing() const noexcept { return firing_; }
  const std::shared_ptr<DeviceTrail>& trail() const noexcept { return trail_; }

  struct Purpose {
    const Device& device;
    DeviceAction action;
    std::string_view subject;
    std::uint64_t amount;
  };

  /// `enqueue(cl::Event*)` makes the call.
  template <std::invocable<cl::Event*> Enqueue>
  cl::Event add(const Purpose& purpose, const Enqueue& enqueue) {
    Command command{&purpose.device, purpose.action, purpose.amount};
    if (trail_) {
      command.subject = purpose.subject;
      command.enqueued = Clock::now();
    }
    enqueue(&command.event);
    return pending_.emplace_back(std::move(command)).event;
  }

  void keep(std::shared_ptr<const void> memory) { kept_.push_back(std::move(memory)); }

  /// If very many are pending, waits for the older half. The device thus never runs dry, and the
  /// driver's memory stays bounded.
  void keep_pace();

  /// Returns when they were seen to be done.
  Clock::time_point finish() { return finish_oldest(pending_.size()); }

 private:
  struct Command {
    const Device* device;
    DeviceAction action;
    std::uint64_t amount;
    std::string subject{};
    Clock::time_point enqueued{};
    cl::Event event{};
  };

  Clock::time_point finish_oldest(std::size_t count);
  void trace(const Command& command) const;

  Firing* firing_;
  std::shared_ptr<DeviceTrail> trail_;
  std::deque<Command> pending_;
  std::vector<std::shared_ptr<const void>> kept_;
};

}  // namespace tagflow::opencl::detail
