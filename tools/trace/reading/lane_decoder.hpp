#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <vector>

#include "trace/reading/event_cursor.hpp"

namespace tagflow::trace {

using detail::Stamp;

/// A firing as the file has it: with stamps, and on the trace's own clock.
struct RawFiring {
  struct Input {
    Stamp maker = 0;
    std::uint64_t content = 0;
  };

  /// How many came before it on its lane, lost ones included.
  std::uint64_t place = 0;
  Call call{};
  Stamp context = 0;
  std::vector<Input> inputs{};
};

/// A device's command as the file has it: with names, which point into the file's bytes.
struct RawDeviceCommand {
  DeviceCommand command{};
  std::string_view device{};
  std::string_view subject{};
};

/// Gets the events of a lane, in order. A note or a dispatch is that of the last firing.
class EventHandler {
 public:
  EventHandler(const EventHandler&) = delete;
  EventHandler& operator=(const EventHandler&) = delete;

  virtual void on_firing(const RawFiring& firing) = 0;
  virtual void on_dispatch(Time /*time*/) {}
  virtual void on_note(const Note& /*note*/) {}
  virtual void on_transfer(const Transfer& /*transfer*/, const std::vector<Stamp>& /*makers*/) {}
  virtual void on_credit_wait(const CreditWait& /*wait*/) {}
  virtual void on_incident(const Incident& /*incident*/) {}
  virtual void on_device_command(const RawDeviceCommand& /*raw*/) {}

 protected:
  EventHandler() = default;
  ~EventHandler() = default;
};

/// Throws Nonsense on an event that is cut short, or that `setup` rules out.
void decode_lane(const std::vector<std::string_view>& blocks, const detail::RunRecord& setup,
                 EventHandler& handler);

}  // namespace tagflow::trace
