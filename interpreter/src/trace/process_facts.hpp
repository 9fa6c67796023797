#pragma once

#include <cstdint>
#include <string>

namespace tagflow::detail {

/// The name that the program was started by, without its folder.
std::string program_name();

/// The time since the program was started.
double process_seconds();

std::uint64_t peak_memory_bytes();

}  // namespace tagflow::detail
