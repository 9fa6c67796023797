#include "device/api.hpp"

#include <fmt/core.h>

namespace tagflow::opencl::detail {
namespace {

const char* meaning_of(cl_int code) {
  switch (code) {
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
      return "the device has run out of memory; try smaller items or a smaller window";
    case CL_OUT_OF_RESOURCES:
      return "the device has run out of resources, or a kernel has gone outside its arrays";
    case CL_OUT_OF_HOST_MEMORY:
      return "the driver has run out of the host's memory";
    case CL_DEVICE_NOT_AVAILABLE:
      return "the device is not available";
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
      return "a launch or a copy has failed on the device";
    case CL_INVALID_WORK_GROUP_SIZE:
    case CL_INVALID_WORK_ITEM_SIZE:
      return "the launch's work-group does not suit the kernel or the device";
    case CL_INVALID_GLOBAL_WORK_SIZE:
      return "the launch's work is too large for the device";
    default:
      return "the OpenCL driver has refused a call";
  }
}

}  // namespace

std::string describe(const cl::Error& error) {
  return fmt::format("{} ({} gave {})", meaning_of(error.err()), error.what(), error.err());
}

}  // namespace tagflow::opencl::detail
