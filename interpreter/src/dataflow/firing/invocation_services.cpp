// What an Invocation does for the kernel that it has called: the members of Firing.

#include <algorithm>

#include "dataflow/firing/invocation.hpp"
#include "dataflow/firing/traced_call.hpp"
#include "deadlines/deadlines.hpp"
#include "groups/stopwatch.hpp"

namespace tagflow::detail {

bool Invocation::is_traced() const noexcept {
  return traced_ != nullptr && setting_.recorder->keeps_events();
}

std::shared_ptr<DeviceTrail> Invocation::device_trail() {
  // A device keeps real time, which the simulator does not.
  const bool is_kept = is_traced() && setting_.recorder->clock().is_real();
  return is_kept ? setting_.recorder->devices().trail_of(node_, position_.age) : nullptr;
}

Destination Invocation::destination_of(std::uint32_t output) const {
  const Layout& layout = setting_.layout;
  const Outlet outlet{node_, output};
  if (const Context* context = position_.context) {
    const bool repays = context->debt && context->debt->end == outlet;
    return repays ? Destination::host_only : Destination::unknown;
  }
  const auto on_host = std::ranges::count_if(layout.consumers(outlet), [&](Port port) {
    return is_sink(layout.graph()[port.node]) ||
           layout.rank_of(port.node, position_.home) != layout.rank();
  });
  if (on_host == 0) {
    return Destination::unknown;
  }
  return on_host < std::ssize(layout.consumers(outlet)) ? Destination::host
                                                        : Destination::host_only;
}

void Invocation::label(std::string_view text) {
  label_size_ = text.copy(label_.data(), label_.size());
  if (is_traced()) {
    traced_->label(text);
  }
}

std::size_t Invocation::begin_span(std::string_view name) {
  return is_traced() ? traced_->begin_note(NoteKind::span, name) : 0;
}

void Invocation::end_span(std::size_t number) noexcept {
  if (is_traced()) {
    traced_->end_note(number);
  }
}

std::stop_token Invocation::stop_token() const noexcept {
  return setting_.stops.stop_token(setting_.layout.links(node_).output_stream);
}

std::chrono::nanoseconds Invocation::time_left() const noexcept {
  const Clock::time_point needed = needed_by(position_);
  return needed == never ? std::chrono::nanoseconds::max() : needed - setting_.deadlines->now();
}

bool Invocation::is_wanted() const noexcept {
  const Deadlines* deadlines = setting_.deadlines;
  return position_.age < first_discarded_.load(std::memory_order_relaxed) &&
         (deadlines == nullptr || !deadlines->is_forsaken(node_, position_, deadlines->now()));
}

template <class Suspension>
void Invocation::wait_in(Suspension suspension) {
  has_waited_ = true;
  if (!is_serial(*plan_)) {
    // Any later call may wait too, and would hold up the rest of its batch, which need not wait.
    setting_.timings.give_up_on(node_);
  }
  const RunningKernels::Waiting waiting(setting_.running, slot_);
  const TracedCall::Wait traced_wait(traced_);
  const Stopwatch::Break unmetered(effects_.stopwatch);
  running() = nullptr;
  suspension();
  running() = this;
}

void Invocation::pause(Clock::duration duration) {
  wait_in([&] { host_.sleep_for(duration); });
}

void Invocation::call_elsewhere(const std::function<void()>& call) {
  const bool offloads = setting_.layout.graph()[node_].offloads;
  const auto own_call = [this, &call] {
    running() = this;
    call();
    running() = nullptr;
  };
  wait_in([&] { offloads ? host_.wait_for_device(own_call) : host_.call_elsewhere(own_call); });
}

}  // namespace tagflow::detail
