#pragma once

#include <tagflow/skeletons/opencl/device_info.hpp>

#include <map>
#include <mutex>
#include <string>

#include "device/api.hpp"

namespace tagflow::opencl::detail {

/// One OpenCL device, which all runs of the process share. Thread-safe.
class Device {
 public:
  Device(cl::Device device, DeviceInfo info);

  const DeviceInfo& info() const noexcept { return info_; }
  /// A GPU of this kind is likely to be slower than a card beside it.
  bool shares_host_memory() const noexcept { return shares_host_memory_; }
  const cl::Device& handle() const noexcept { return device_; }

  /// Remembers what it has built. Throws std::runtime_error with the build log if it does not
  /// compile.
  cl::Program build(const std::string& source);

  // These are there once something has been built.
  const cl::Context& context() const noexcept { return context_; }
  /// For downloads of what is finished, which thus wait for no launch.
  const cl::CommandQueue& reading_queue() const noexcept { return reading_queue_; }
  cl::CommandQueue make_queue() const;

 private:
  cl::Device device_;
  DeviceInfo info_;
  bool shares_host_memory_;
  cl::Context context_;
  cl::CommandQueue reading_queue_;

  std::mutex mutex_;
  std::map<std::string, cl::Program> programs_;
};

}  // namespace tagflow::opencl::detail
