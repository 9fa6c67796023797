#include "device/device.hpp"

#include <boost/algorithm/string/trim.hpp>

#include <utility>

#include "device/signal_keeper.hpp"
#include "model/refusal.hpp"

namespace tagflow::opencl::detail {

Device::Device(cl::Device device, DeviceInfo info)
    : device_(std::move(device)),
      info_(std::move(info)),
      shares_host_memory_(device_.getInfo<CL_DEVICE_HOST_UNIFIED_MEMORY>() == CL_TRUE) {}

cl::CommandQueue Device::make_queue() const {
  return {context_, device_, CL_QUEUE_PROFILING_ENABLE};
}

cl::Program Device::build(const std::string& source) {
  const std::scoped_lock lock(mutex_);
  if (const auto built = programs_.find(source); built != programs_.end()) {
    return built->second;
  }
  const SignalKeeper handlers;
  if (reading_queue_.get() == nullptr) {
    context_ = cl::Context(device_);
    reading_queue_ = make_queue();
  }
  // A program may make up new sources without end.
  constexpr std::size_t most_programs = 1024;
  if (programs_.size() == most_programs) {
    programs_.clear();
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
