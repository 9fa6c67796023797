#pragma once

#include <tagflow/graph/file_position.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <stop_token>
#include <string>
#include <utility>

#include "ffmpeg/objects.hpp"
#include "file_descriptor.hpp"

namespace tagflow::media::detail {

/// Does not wait for a FIFO to get a writer: the first read does, and
/// that can be stopped. Throws, and opens nothing, if `path` names a character device.
FileDescriptor open_for_reading(const std::filesystem::path& path);

/// A local file or pipe, as FFmpeg reads it. FFmpeg never learns its name.
class InputFile {
 public:
  InputFile(FileDescriptor file, std::stop_token stop);

  AVIOContext& io() const noexcept { return *io_; }

  bool is_regular() const noexcept { return file_.is_regular(); }

  /// Known for a regular file only.
  std::optional<std::int64_t> size() const noexcept { return size_; }

  /// The same now, since a file may grow while it is read.
  std::optional<std::int64_t> present_size() const noexcept {
    return size_ ? std::optional<std::int64_t>(file_.status().st_size) : std::nullopt;
  }

  /// How many bytes FFmpeg has consumed.
  std::int64_t position() const noexcept { return avio_tell(io_.get()); }

  /// Has FFmpeg go on from that byte of a regular file.
  void seek(std::int64_t offset) const;

  /// The next line with its line break, which it lacks at the end of the file or after a megabyte.
  std::string read_line() const;

  /// By which a checkpoint knows a regular file again.
  std::uint64_t digest() const { return tagflow::detail::identify_input(file_); }

  /// From now on, a read that waits on a pipe fails as soon as `stop` is requested.
  void interrupt_on(std::stop_token stop) noexcept { stop_ = std::move(stop); }

  /// Throws if a read has failed, which many demuxers report as the end of the file.
  void check() const;

 private:
  // Returns a count, or else FFmpeg's error code.
  int read(std::span<std::uint8_t> bytes) noexcept;

  FileDescriptor file_;
  ReadMark mark_{file_};
  std::optional<std::int64_t> size_;
  std::stop_token stop_;
  Owned<AVIOContext> io_;
};

}  // namespace tagflow::media::detail
