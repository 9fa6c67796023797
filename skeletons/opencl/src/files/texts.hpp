#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace tagflow::opencl::detail {

/// Gives the contents of a file, or throws std::runtime_error.
using TextSource = std::function<std::string(const std::filesystem::path&)>;

/// From the disk. It refuses a file of over 4 MiB, and one that is no text.
std::string read_text(const std::filesystem::path& path);

}  // namespace tagflow::opencl::detail
