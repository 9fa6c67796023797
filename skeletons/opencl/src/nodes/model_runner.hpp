#pragma once

#include <tagflow/graph/offloading.hpp>

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "bodies/arbiter.hpp"
#include "bodies/device_body.hpp"

namespace tagflow::opencl::detail {

/// The flow-model of one node, with whichever bodies this process can run. Thread-safe.
class ModelRunner final : public tagflow::detail::Requirement {
 public:
  /// Throws Error if the model is not well formed.
  explicit ModelRunner(FlowModel model) : blueprint_(std::move(model)) {}

  const Blueprint& blueprint() const noexcept { return blueprint_; }

  /// Finds a device, and builds the kernels for it.
  std::optional<std::string> meet(int place_on_host) override;

  /// `destinations` are by output.
  Arrays fire(const Arrays& inputs, const std::vector<Destination>& destinations, Firing& firing);

 private:
  Outcome run_on_quicker(const Task& task);

  Blueprint blueprint_;
  std::mutex meeting_;
  /// Null unless this process has a fitting device. It is set before any firing.
  std::unique_ptr<DeviceBody> device_;
  Arbiter arbiter_;
};

}  // namespace tagflow::opencl::detail
