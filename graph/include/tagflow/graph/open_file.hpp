#pragma once

// What the library's own sources and sinks share. Failures are std::system_errors.

#include <sys/stat.h>

#include <concepts>
#include <cstddef>
#include <filesystem>
#include <span>
#include <stdexcept>
#include <string>
#include <type_traits>
#include <utility>

namespace tagflow::detail {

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

  void write(std::span<const std::byte> bytes) const;
  /// Empties a regular file, and leaves any other as it is.
  void clear() const;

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
