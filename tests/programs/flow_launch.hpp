#pragma once

#include <string>

#include "programs/shell.hpp"

namespace tagflow::testing {

/// Makes the OpenCL loader find no platform.
inline const std::string without_opencl = "env OCL_ICD_VENDORS=/nonexistent ";

/// Runs `command` on two ranks, of which only `rank` has an OpenCL platform.
inline std::string with_device_on(int rank, const std::string& command) {
  return fmt::format("{}{}{} : -np 1 {}{}", on_ranks(1), rank == 0 ? "" : without_opencl, command,
                     rank == 0 ? without_opencl : "", command);
}

}  // namespace tagflow::testing
