#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

namespace tagflow::command {

/// Throws Error if standard output does not take it.
void print(std::string_view text);

/// Throws UsageError if `path` is a trace, which no command can make again.
void check_is_no_trace(const std::filesystem::path& path);

/// Has `write` fill a file that is no trace, or standard output for `-`. An older file stays as it
/// is unless all goes well.
void write_output(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write);

}  // namespace tagflow::command
