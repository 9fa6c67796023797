#pragma once

#include <tagflow/graph/output_file.hpp>

#include <filesystem>
#include <span>

namespace tagflow::flags {

inline bool is_standard_output(const std::filesystem::path& path) {
  return path == "-" || path == "/dev/stdout";
}

/// Writes a whole file, or to standard output for `-`.
inline void write_text(const std::filesystem::path& path, std::span<const char> text) {
  OutputFile output(path);
  output.write(std::as_bytes(text));
  output.finish();
}

}  // namespace tagflow::flags
