#pragma once

#include <unistd.h>

#include <cstdint>
#include <string>

namespace tagflow::detail {

/// The name that the program was started by, without its folder.
std::string program_name();

/// The time since a process was started, to a hundredth of a second; zero if that is not known.
double process_seconds(pid_t process = getpid());

std::uint64_t peak_memory_bytes();

}  // namespace tagflow::detail
