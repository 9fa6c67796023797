#include "device/fitness.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace tagflow::opencl {
namespace detail {
namespace {

bool has_doubles(const FlowModel& model) {
  const auto any = [](const auto& ports) {
    return std::ranges::any_of(ports, [](auto& port) { return port.type == ElementType::float64; });
  };
  return any(model.inputs) || any(model.outputs) || any(model.scratch);
}

}  // namespace

std::string lack_of(const DeviceInfo& info, const FlowModel& model) {
  DeviceNeeds needs = model.needs;
  if (has_doubles(model)) {
    needs.extensions.emplace_back("cl_khr_fp64");
  }
  if (needs.kind && info.kind != *needs.kind) {
    return fmt::format("is no {}", to_string(*needs.kind));
  }
  if (info.memory_bytes < needs.memory_bytes) {
    return fmt::format("has {} bytes, and not {}", info.memory_bytes, needs.memory_bytes);
  }
  for (const std::string& extension : needs.extensions) {
    if (std::ranges::count(info.extensions, extension) == 0) {
      return "lacks " + extension;
    }
  }
  return "";
}

}  // namespace detail

bool fits(const DeviceInfo& device, const FlowModel& model) {
  return detail::lack_of(device, model).empty();
}

}  // namespace tagflow::opencl
