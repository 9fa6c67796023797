#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>

namespace tagflow::media::detail {

/// Whether `path` is `-`, which stands for standard input or output.
bool is_standard_stream(const std::filesystem::path& path);

/// Owns an open file descriptor.
class FileDescriptor {
 public:
  /// Takes the result of a call such as `open`. If that failed, throws std::system_error for errno.
  explicit FileDescriptor(int number);
  FileDescriptor(const FileDescriptor&) = delete;
  FileDescriptor& operator=(const FileDescriptor&) = delete;
  ~FileDescriptor();

  int number() const noexcept { return number_; }
  struct stat status() const noexcept;

  /// Seeks as an AVIOContext's callback must: returns the new position, or FFmpeg's error code.
  std::int64_t seek(std::int64_t offset, int whence) const noexcept;

  /// Throws std::system_error on failure. Some file systems report a failed write only here.
  void close();

 private:
  int number_;
};

}  // namespace tagflow::media::detail
