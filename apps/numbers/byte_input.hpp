#pragma once

#include <tagflow/graph/open_file.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <stop_token>
#include <string>
#include <utility>
#include <vector>

namespace tagflow::numbers {

/// Has the failure of an action name the file.
using detail::while_reading;

/// A file, a pipe, or standard input for `-`, read at any offset. What has come through a pipe is
/// kept until it is released, so its header can be read more than once.
///
/// A failure is a std::runtime_error. A wait that is stopped throws CancelledError.
class ByteInput {
 public:
  /// Enough for a fast writer to fill a whole block of numbers at a time.
  static constexpr std::size_t bytes_a_read = std::size_t{256} << 10;

  ByteInput(const std::filesystem::path& path, std::stop_token stop);

  bool is_pipe() const noexcept { return is_pipe_; }

  /// A file's size, or how much of a pipe has been taken in.
  std::int64_t extent() const noexcept { return extent_; }

  /// Waits until the byte at `offset` is there. Returns how many from there on can be read without
  /// waiting, which is 0 only at the end.
  std::size_t wait_for(std::int64_t offset);

  /// Fills `bytes`, unless the end comes first, and returns the count.
  std::size_t read(std::int64_t offset, std::span<std::byte> bytes);

  /// For reading from front to back: waits for the bytes at `offset`, takes up to `most` of those
  /// that are ready, and moves `offset` past them. Empty at the end.
  std::string take(std::int64_t& offset, std::size_t most = bytes_a_read);

  /// Says that nothing before `offset` will be read again.
  void release_before(std::int64_t offset) noexcept { released_ = offset; }

  void interrupt_on(std::stop_token stop) noexcept { stop_ = std::move(stop); }

 private:
  void take_in_more();
  std::size_t read_ready(std::int64_t offset, std::span<std::byte> bytes) const;

  detail::FileDescriptor file_;
  std::stop_token stop_;
  bool is_pipe_ = true;
  bool has_ended_ = false;
  std::int64_t extent_ = 0;
  std::int64_t released_ = 0;
  /// A pipe's last bytes, up to `extent_`.
  std::vector<std::byte> kept_;
  std::vector<std::byte> arrivals_;
};

}  // namespace tagflow::numbers
