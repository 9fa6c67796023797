#pragma once

#include <tagflow/graph/file_position.hpp>

#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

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

  /// The end of what has been written, for a checkpoint. A muxer may yet change all but the
  /// `settled` bytes there. Throws if any write has failed.
  FilePosition mark(std::uint64_t settled = tagflow::detail::sample_bytes) const;

  // To resume, a muxer rehearses what it had written, and the file sees none of that.

  void begin_rehearsal() noexcept { phase_ = Phase::rehearsing_header; }
  /// From now on, only what goes back to earlier bytes is taken for the muxer's own.
  void rehearse_frames();

  /// Each ends the rehearsal, and cuts the file off at what the like `mark` gave. The second also
  /// puts back the muxer's own bytes. They throw, and change nothing, if the file is another.
  void rewind(const FilePosition& end);
  void rewind(const FilePosition& end, std::uint64_t last_frame);

 private:
  enum class Phase : std::uint8_t { writing, rehearsing_header, rehearsing_frames };

  struct Patch {
    std::uint64_t offset = 0;
    std::vector<std::uint8_t> bytes;
  };

  void deliver(std::span<const std::uint8_t> bytes);

  // These return a count or a position, or else FFmpeg's error code.
  int write(std::span<const std::uint8_t> bytes) noexcept;
  std::int64_t seek(std::int64_t offset, int whence) noexcept;

  FileDescriptor file_;
  Phase phase_ = Phase::writing;
  /// The muxer's own bytes from a rehearsal, in the order of their writing.
  std::vector<Patch> patches_;
  std::uint64_t position_ = 0;
  std::uint64_t size_ = 0;
  Owned<AVIOContext> io_;
};

}  // namespace tagflow::media::detail
