#pragma once

#include <memory>
#include <vector>

#include "bodies/task.hpp"

namespace tagflow::opencl::detail {

class BoundKernel;
class Device;
class MemoryPool;

/// A flow-model's kernels on one device, with the memory of its ports. Thread-safe.
class DeviceBody {
 public:
  /// Builds them, which may take seconds. Throws std::runtime_error.
  DeviceBody(const Blueprint& blueprint, Device& device);
  ~DeviceBody();

  /// Whether none of its arrays is over the device's limit.
  bool can_hold(const Task& task) const;

  /// Enqueues all that the item needs, and then waits once, through its Firing.
  Outcome run(Task task) const;

 private:
  class Pass;
  struct Queues;

  const Blueprint& blueprint_;
  Device& device_;
  std::unique_ptr<Queues> queues_;
  std::vector<std::unique_ptr<BoundKernel>> kernels_;
  /// Numbered as for Variables.
  std::vector<std::shared_ptr<MemoryPool>> pools_;
};

}  // namespace tagflow::opencl::detail
