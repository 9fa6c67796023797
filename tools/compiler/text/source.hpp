#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow::compiler {

/// The text of a program, with no byte-order mark, and with every line ending as `\n`.
class Source {
 public:
  /// Throws CompileError if `bytes` are too many, or are no text.
  Source(std::string name, std::string_view bytes);

  // Positions point to it.
  Source(const Source&) = delete;
  Source& operator=(const Source&) = delete;

  const std::string& name() const noexcept { return name_; }
  std::string_view text() const noexcept { return text_; }

  /// Counts from 1.
  std::size_t line_of(std::size_t offset) const;
  std::size_t start_of_line(std::size_t line) const { return line_starts_[line - 1]; }

 private:
  std::string name_;
  std::string text_;
  std::vector<std::size_t> line_starts_{0};
};

/// Throws std::system_error if the file cannot be read.
Source read_source(const std::filesystem::path& path);

/// A byte of a Source, or its end.
struct Position {
  const Source* source = nullptr;
  std::size_t offset = 0;

  std::size_t line() const { return source->line_of(offset); }

  /// What comes before it on its line.
  std::string_view lead() const;
};

}  // namespace tagflow::compiler
