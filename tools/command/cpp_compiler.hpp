#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow::command {

/// Has the C++ compiler make `executable` from `cpp`, against the libraries that were built or
/// installed with this command. `flags` come after our options and the source, and before our
/// libraries. The compiler's messages go to standard error. Throws Error if it fails.
void compile_and_link(std::string_view cpp, const std::filesystem::path& executable,
                      const std::vector<std::string>& flags);

}  // namespace tagflow::command
