#pragma once

#include <filesystem>
#include <functional>

namespace tagflow::flags {

/// An output that is written under another name, and gets its own only when all has gone well. So
/// a failure leaves no half result, and spares the old one. Pipes, devices, open descriptors
/// and links to nothing are written directly.
///
/// A failure is a std::system_error that names the output.
class StagedFile {
 public:
  explicit StagedFile(const std::filesystem::path& name);
  StagedFile(const StagedFile&) = delete;
  StagedFile& operator=(const StagedFile&) = delete;
  ~StagedFile();

  /// Where to write. It has the extension of `name`.
  const std::filesystem::path& path() const noexcept { return path_; }

  void commit();
  /// For a result that was cut short: commits it, unless that would replace an older file. Returns
  /// whether it has; if not, the result stays at `path`.
  bool commit_unless_older();

 private:
  std::filesystem::path path_;
  /// Empty if there is nothing to rename.
  std::filesystem::path target_;
};

/// Calls `action`. If that fails on a StagedFile's path, the error has the output's own name.
void under_final_names(const std::function<void()>& action);

}  // namespace tagflow::flags
