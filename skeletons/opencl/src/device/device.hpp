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
  /// Each is in order. As they are apart, one item's copies overlap another's launches.
  struct Queues {
    cl::CommandQueue uploads;
    cl::CommandQueue launches;
    cl::CommandQueue downloads;
  };

  Device(cl::Device device, DeviceInfo info);

  const DeviceInfo& info() const noexcept { return info_; }
  const cl::Device& handle() const noexcept { return device_; }

  /// Builds each source once. Throws std::runtime_error with the build log if it does not compile.
  cl::Program build(const std::string& source);

  // These are there once something has been built.
  const cl::Context& context() const noexcept { return context_; }
  const Queues& queues() const noexcept { return queues_; }

 private:
  void open();

  cl::Device device_;
  DeviceInfo info_;
  cl::Context context_;
  Queues queues_;

  std::mutex mutex_;
  std::map<std::string, cl::Program> programs_;
};

}  // namespace tagflow::opencl::detail
