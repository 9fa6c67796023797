#pragma once

#include <cstdint>
#include <filesystem>
#include <span>

#include "ffmpeg/objects.hpp"
#include "file_descriptor.hpp"

namespace tagflow::media::detail {

/// A local file or pipe, as FFmpeg writes it. FFmpeg never learns its name.
class OutputFile {
 public:
  /// Creates the file if there is none. Throws if this process is reading it.
  explicit OutputFile(const std::filesystem::path& path);

  /// Call it before the first write. Standard output is left as it is.
  void erase_old_contents();

  AVIOContext& io() const noexcept { return *io_; }
  bool seekable() const noexcept { return io_->seekable != 0; }

  /// The end of what has been written. Going back to complete a header adds nothing.
  std::uint64_t size() const noexcept { return size_; }

  /// Throws if any write has failed.
  void check() const;

  /// Writes what is buffered and closes the file. Throws if any write has failed.
  void close();

 private:
  // These return a count or a position, or else FFmpeg's error code.
  int write(std::span<const std::uint8_t> bytes) noexcept;
  std::int64_t seek(std::int64_t offset, int whence) noexcept;

  FileDescriptor file_;
  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;
  Owned<AVIOContext> io_;
};

}  // namespace tagflow::media::detail
