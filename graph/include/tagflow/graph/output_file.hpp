#pragma once

#include <tagflow/graph/file_position.hpp>
#include <tagflow/graph/firing.hpp>

#include <cstddef>
#include <filesystem>
#include <span>
#include <string_view>

namespace tagflow {

/// A file that a sink writes from front to back, and that a checkpoint can resume. It is itself the
/// function of a sink of strings. Every failure is a std::runtime_error that names the file.
class OutputFile {
 public:
  /// Opens the file, or standard output for `-`. Its old contents stay until the first write or
  /// `finish`.
  explicit OutputFile(std::filesystem::path path);

  // Each hands the bytes to the system at once.
  void write(std::span<const std::byte> bytes);
  void write(std::string_view text) { write(std::as_bytes(std::span(text))); }
  void operator()(std::string_view text) { write(text); }

  /// Whether it has been written to, in this run or before the checkpoint. If not, a header is due.
  bool has_begun() const noexcept { return has_begun_; }

  /// Closes the file. A second call does nothing.
  void finish();
  /// For a sink: a run that fails or is cancelled before its first write leaves the old contents.
  void finish(Firing& firing);

  /// Throws unless it is a regular file or /dev/null.
  FilePosition checkpoint() const;
  /// Cuts off what was written after `position`. Throws if what lies before has changed.
  void resume(const FilePosition& position);

 private:
  void begin();

  std::filesystem::path path_;
  detail::FileDescriptor file_;
  bool has_begun_ = false;
};

}  // namespace tagflow
