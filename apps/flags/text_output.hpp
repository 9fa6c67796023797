#pragma once

#include <filesystem>
#include <fstream>
#include <span>

namespace tagflow::flags {

/// A text file that the user has named, or standard output for `-`. Its old contents stay until the
/// first write. A failure is a std::runtime_error that names it.
class TextOutput {
 public:
  explicit TextOutput(std::filesystem::path path);

  /// Hands `text` to the system at once, so that a reader at a pipe has it.
  void write(std::span<const char> text);
  void close();

 private:
  void check(const std::ostream& stream) const;

  std::filesystem::path path_;
  std::ofstream file_;
};

/// Writes a whole file.
void write_text(const std::filesystem::path& path, std::span<const char> text);

}  // namespace tagflow::flags
