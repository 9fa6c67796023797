#include <tagflow/skeletons/opencl/device_info.hpp>

#include <array>

namespace tagflow::opencl {

std::string_view to_string(DeviceKind kind) {
  constexpr std::array names{"gpu", "accelerator", "cpu"};
  return names.at(static_cast<std::size_t>(kind));
}

std::optional<DeviceKind> device_kind_named(std::string_view name) {
  for (const DeviceKind kind : {DeviceKind::gpu, DeviceKind::accelerator, DeviceKind::cpu}) {
    if (to_string(kind) == name) {
      return kind;
    }
  }
  return std::nullopt;
}

}  // namespace tagflow::opencl
