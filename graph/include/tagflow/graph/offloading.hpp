#pragma once

// What passes between the interpreter and a kernel that has a device do its work.

#include <tagflow/graph/firing.hpp>

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tagflow::detail {

/// Something that a node needs, and that only some ranks may have.
class Requirement {
 public:
  Requirement() = default;
  Requirement(const Requirement&) = delete;
  Requirement& operator=(const Requirement&) = delete;
  virtual ~Requirement() = default;

  /// Gets the node ready to fire on this rank, which so many come before on its host, or returns
  /// why it cannot. Each rank calls it before the run is laid out, on a thread that is no worker.
  /// Whatever it throws refuses the run.
  virtual std::optional<std::string> meet(int place_on_host) = 0;
};

/// Traces store these numbers.
enum class DeviceAction : std::uint8_t { upload = 0, launch = 1, download = 2, fill = 3 };

/// One command that a device has carried out.
struct DeviceWork {
  DeviceAction action = DeviceAction::launch;
  std::string_view device;
  /// The name of the code that was launched, or of the data that was copied or filled.
  std::string_view subject;
  /// The work-items of a launch, and otherwise bytes.
  std::uint64_t amount = 0;
  std::chrono::steady_clock::time_point start;
  std::chrono::steady_clock::time_point end;
};

/// Traces work under the node and age of one firing. Any thread may add to it, and it may outlive
/// the run, since a value downloads whenever it is read.
class DeviceTrail {
 public:
  DeviceTrail() = default;
  DeviceTrail(const DeviceTrail&) = delete;
  DeviceTrail& operator=(const DeviceTrail&) = delete;
  virtual ~DeviceTrail() = default;

  virtual void add(const DeviceWork& work) = 0;
};

/// Whether a token goes straight to a sink or to another rank, and so is sure to be wanted in the
/// host's memory; and if so, whether it goes nowhere else.
enum class Destination : std::uint8_t { unknown, host, host_only };

/// What every Firing is, with the members that are not for users.
class OffloadingFiring : public Firing {
 public:
  static OffloadingFiring& of(Firing& firing) { return static_cast<OffloadingFiring&>(firing); }

  /// Null unless the run is traced.
  virtual std::shared_ptr<DeviceTrail> device_trail() = 0;

  virtual Destination destination_of(std::uint32_t output) const = 0;

 protected:
  OffloadingFiring() = default;
  ~OffloadingFiring() = default;
};

}  // namespace tagflow::detail
