#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace tagflow::numbers {

enum class FileKind : std::uint8_t { raw, text, sound, picture };

/// A file on the command line, or a standard stream for `-`.
struct NamedFile {
  std::filesystem::path path;
  /// Empty if neither a flag nor the name tells.
  std::optional<FileKind> kind;
};

/// In lower case, and without its dot.
std::string extension_of(const std::filesystem::path& path);

std::optional<FileKind> kind_by_name(const std::filesystem::path& path);

/// How many of a file's first bytes `kind_by_signature` needs.
constexpr std::size_t signature_size = 12;

/// Raw, unless the file starts in a way that measured numbers all but never do.
FileKind kind_by_signature(std::string_view start);

}  // namespace tagflow::numbers
