#include "device/device.hpp"

#include <boost/algorithm/string/trim.hpp>

#include <utility>

#include "model/refusal.hpp"

namespace tagflow::opencl::detail {

Device::Device(cl::Device device, DeviceInfo info)
    : device_(std::move(device)), info_(std::move(info)) {}

void Device::open() {
  const cl::Context context(device_);
  const auto make_queue = [&] {
    return cl::CommandQueue(context, device_, CL_QUEUE_PROFILING_ENABLE);
  };
  queues_ = {make_queue(), make_queue(), make_queue()};
  context_ = context;
}

cl::Program Device::build(const std::string& source) {
  const std::scoped_lock lock(mutex_);
  if (const auto built = programs_.find(source); built != programs_.end()) {
    return built->second;
  }
  if (context_.get() == nullptr) {
    open();
  }
  const cl::Program program(context_, source);
  try {
    // Some compilers count their warnings aloud, on every rank.
    program.build(device_, "-cl-kernel-arg-info -w");
  } catch (const cl::BuildError&) {
    refuse("its source does not compile for {}:\n{}", info_.name,
           boost::trim_copy(program.getBuildInfo<CL_PROGRAM_BUILD_LOG>(device_)));
  }
  return programs_.emplace(source, program).first->second;
}

}  // namespace tagflow::opencl::detail
