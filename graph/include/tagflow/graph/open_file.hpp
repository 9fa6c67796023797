#pragma once

// What the library's own sources and sinks share. Failures are std::runtime_errors, which do not
// name the file: `while_reading` and `while_writing` do.

#include <sys/stat.h>
#include <unistd.h>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace tagflow::detail {

/// Throws the std::system_error for `errno`.
[[noreturn]] void throw_errno();

/// Passes on the result of a system call, unless that has failed.
template <std::signed_integral Result>
Result or_errno(Result result) {
  if (result < 0) {
    throw_errno();
  }
  return result;
}

/// Whether `path` is `-`, which stands for standard input or output.
bool is_standard_stream(const std::filesystem::path& path);

// For messages.
std::string input_name(const std::filesystem::path& path);
std::string output_name(const std::filesystem::path& path);

/// Throws the std::runtime_error that is being handled again, after `preamble`. A CancelledError
/// stays as it is.
[[noreturn]] void rethrow_after(const std::string& preamble);

// Each returns `action()`, and has its failure name the file.

template <std::invocable Action>
std::invoke_result_t<Action> while_reading(const std::filesystem::path& path, Action action) {
  try {
    return action();
  } catch (const std::runtime_error&) {
    rethrow_after("cannot read " + input_name(path));
  }
}

template <std::invocable Action>
std::invoke_result_t<Action> while_writing(const std::filesystem::path& path, Action action) {
  try {
    return action();
  } catch (const std::runtime_error&) {
    rethrow_after("cannot write " + output_name(path));
  }
}

/// Owns an open file descriptor.
class FileDescriptor {
 public:
  /// Takes the result of a call such as `open`. If that failed, throws for errno.
  explicit FileDescriptor(int number);
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  ~FileDescriptor();

  int number() const noexcept { return number_; }
  bool is_open() const noexcept { return number_ >= 0; }
  struct stat status() const noexcept;
  bool is_regular() const noexcept { return S_ISREG(status().st_mode); }

  /// As `lseek`: returns the new position.
  std::uint64_t seek(std::int64_t offset, int whence = SEEK_SET) const;
  std::uint64_t position() const { return seek(0, SEEK_CUR); }

  /// As `pread`: returns how many bytes there were.
  std::size_t read_at(std::uint64_t offset, std::span<std::byte> bytes) const;
  void write(std::span<const std::byte> bytes) const;
  /// Empties a regular file, and leaves any other as it is.
  void clear() const;

  /// Some file systems report a failed write only here.
  void close();

 private:
  int number_;
};

/// Refuses a folder, and widens a pipe. Does not wait for a FIFO's writer, so that `read_some` can.
FileDescriptor open_input(const std::filesystem::path& path);

/// All of a file that holds settings. Refuses one of over 4 MiB, without reading on.
std::string read_small_file(const std::filesystem::path& path);

/// Leaves the old contents as they are. Refuses a file that has a ReadMark.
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
