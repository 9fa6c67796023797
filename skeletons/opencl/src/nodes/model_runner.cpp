#include "nodes/model_runner.hpp"

#include <algorithm>

#include "bodies/cpu_body.hpp"
#include "device/discovery.hpp"

namespace tagflow::opencl::detail {
namespace {

double size_of(const Task& task) {
  std::size_t elements = 0;
  for (const AnyArray& input : task.inputs) {
    elements += input.size();
  }
  for (const Shape& shape : task.measures.shapes) {
    elements += element_count(shape);
  }
  return static_cast<double>(elements) * static_cast<double>(task.measures.iterations);
}

}  // namespace

std::optional<std::string> ModelRunner::meet(int place_on_host) {
  // In the simulator, all ranks share this object.
  const std::scoped_lock lock(meeting_);
  const DeviceChoice choice = fitting_devices(place_on_host, blueprint_.model());
  if (choice.devices.empty()) {
    return blueprint_.may_use_cpu() ? std::nullopt : std::optional(choice.problem);
  }
  if (!device_) {
    device_ = std::make_unique<DeviceBody>(blueprint_, *choice.devices.front());
  }
  return std::nullopt;
}

Arrays ModelRunner::fire(const Arrays& inputs, const std::vector<Destination>& destinations,
                         Firing& firing) {
  Task task{inputs, blueprint_.measure(inputs, firing.age()), destinations, firing};
  if (!blueprint_.may_use_cpu()) {
    return device_->run(std::move(task)).outputs;
  }
  return (device_ && device_->can_hold(task) ? run_on_quicker(task) : run_on_cpu(blueprint_, task))
      .outputs;
}

Outcome ModelRunner::run_on_quicker(const Task& task) {
  const Arbiter::Ruling ruling = arbiter_.rule(size_of(task), Arbiter::Clock::now());
  try {
    Outcome outcome =
        ruling.processor == Processor::opencl ? device_->run(task) : run_on_cpu(blueprint_, task);
    arbiter_.conclude(ruling, outcome.done);
    return outcome;
  } catch (...) {
    arbiter_.conclude(ruling, std::nullopt);
    throw;
  }
}

}  // namespace tagflow::opencl::detail
