#pragma once

// What the library's own sources and sinks share. Failures are std::system_errors.

#include <sys/stat.h>

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>
#include <utility>

namespace tagflow::detail {

/// Whether `path` is `-`, which stands for standard input or output.
bool is_standard_stream(const std::filesystem::path& path);

// For messages.
std::string input_name(const std::filesystem::path& path);
std::string output_name(const std::filesystem::path& path);

/// Owns an open file descriptor.
class FileDescriptor {
 public:
  /// Takes the result of a call such as `open`. If that failed, throws for errno.
  explicit FileDescriptor(int number);
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~FileDescriptor();

  int number() const noexcept { return number_; }
  struct stat status() const noexcept;

  void write(std::span<const std::byte> bytes) const;

  /// Some file systems report a failed write only here.
  void close();

 private:
  int number_;
};

/// Does not wait for a FIFO's writer, so that `read_some` can.
FileDescriptor open_input(const std::filesystem::path& path);

/// Leaves the old contents as they are. Throws std::runtime_error if the file has a ReadMark.
FileDescriptor open_output(const std::filesystem::path& path);

/// Marks a regular file, while it lives, as one that this process is reading. Thread-safe.
class ReadMark {
 public:
  /// A device and an inode, which are the same under any name.
  using Identity = std::pair<dev_t, ino_t>;

  explicit ReadMark(const FileDescriptor& file);
  ReadMark(const ReadMark&) = delete;
  ReadMark& operator=(const ReadMark&) = delete;
  ~ReadMark();

 private:
  Identity identity_;
};

}  // namespace tagflow::detail
