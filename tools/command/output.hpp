#pragma once

#include <filesystem>
#include <functional>
#include <ostream>
#include <string_view>

namespace tagflow::command {

/// Throws Error if standard output does not take it.
void print(std::string_view text);

/// Has `write` fill a file. An older one stays as it is unless all goes well. Throws UsageError if
/// that is a trace, which no command can make again.
void write_output(const std::filesystem::path& path,
                  const std::function<void(std::ostream&)>& write);

}  // namespace tagflow::command
