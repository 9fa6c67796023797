#pragma once

#include <tagflow/graph/open_file.hpp>

#include <filesystem>

namespace tagflow::detail {

/// A file that one process at a time holds, and removes afterwards. The hold ends with the process,
/// however that dies.
class LockFile {
 public:
  /// Waits some seconds for another holder: the ranks of a launcher that was killed live on for a
  /// moment. Throws std::runtime_error.
  explicit LockFile(std::filesystem::path path);
  LockFile(const LockFile&) = delete;
  LockFile& operator=(const LockFile&) = delete;
  ~LockFile();

 private:
  std::filesystem::path path_;
  FileDescriptor file_;
};

}  // namespace tagflow::detail
