#pragma once

#include <filesystem>

#include "system/process.hpp"

namespace tagflow::bench {

using tools::Command;

Command operator+(Command first, const Command& rest);

/// Runs `command` and returns the seconds that the whole process took. Its output goes to `log`.
/// Throws std::runtime_error, quoting the log, if it fails.
double run_timed(const Command& command, const std::filesystem::path& log);

/// Runs `command` likewise, and returns the most memory that it held at once, in KiB.
double peak_memory_of(const Command& command, const std::filesystem::path& log);

/// What to put before a program to hold it to so many cores.
Command on_cores(int cores);

/// What to put before a program to start it on two ranks.
Command on_two_ranks();

/// The running program's own file.
std::filesystem::path own_program();

}  // namespace tagflow::bench
