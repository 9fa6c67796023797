#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow::opencl {

/// In the order in which they are preferred.
enum class DeviceKind : std::uint8_t { gpu, accelerator, cpu };

std::string_view to_string(DeviceKind kind);
std::optional<DeviceKind> device_kind_named(std::string_view name);

struct DeviceInfo {
  std::string name{};
  std::string platform{};
  std::string version{};
  DeviceKind kind = DeviceKind::cpu;
  std::uint32_t compute_units = 0;
  std::uint64_t memory_bytes = 0;
  /// The limit on one array.
  std::uint64_t largest_buffer_bytes = 0;
  std::vector<std::string> extensions{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(name, platform, version, kind, compute_units, memory_bytes, largest_buffer_bytes,
            extensions);
  }
};

/// What one rank may use.
struct RankDevices {
  std::string host{};
  /// A flow-model takes the first that fits it.
  std::vector<DeviceInfo> devices{};
  /// Why there are none, if so.
  std::string problem{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(host, devices, problem);
  }
};

}  // namespace tagflow::opencl
