#pragma once

// How every program reads numbers and times.

#include <chrono>
#include <optional>
#include <string>

#include "flags/run_app.hpp"

namespace tagflow::flags {

using Time = std::optional<std::chrono::duration<double>>;

/// Declares a flag that takes a time with its units.
void add_time(CLI::App& command, const std::string& flag, Time& time, const char* summary);

/// For all the flags that it and its commands have so far. CLI11 would take 010 for 8.
void read_whole_numbers_in_decimal(CLI::App& command);

}  // namespace tagflow::flags
