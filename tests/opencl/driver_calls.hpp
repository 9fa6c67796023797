#pragma once

#include <cstdint>
#include <functional>

namespace tagflow::testing {

/// What has been asked of OpenCL, as the linker sees it and not as the library tells.
struct DriverCalls {
  std::int64_t builds = 0;
  std::int64_t builds_on_workers = 0;
  std::int64_t buffers = 0;
  std::int64_t buffer_bytes = 0;
  /// A buffer that is made from the host's memory counts as one.
  std::int64_t uploads = 0;
  std::int64_t downloads = 0;
  /// Copies within a device, and mappings.
  std::int64_t other_copies = 0;
  std::int64_t blocking_copies = 0;
  std::int64_t launches = 0;
  std::int64_t work_items = 0;
};

/// Those of all ranks during `action`. All must call it.
DriverCalls calls_during(const std::function<void()>& action);

}  // namespace tagflow::testing
