#include "writing/output_file.hpp"

#include <algorithm>
#include <cerrno>
#include <new>
#include <stdexcept>
#include <system_error>
#include <utility>

#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {
namespace {

/// Holds any header whole, so that a muxer can go back and complete it even on a pipe.
constexpr int write_buffer_size = 256 << 10;

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path)
    : file_(tagflow::detail::open_output(path)) {
  // Generic, because the bytes are const from FFmpeg 7 on.
  const auto on_write = [](void* self, auto* bytes, int count) {
    return static_cast<OutputFile*>(self)->write({bytes, static_cast<std::size_t>(count)});
  };
  const auto on_seek = [](void* self, std::int64_t offset, int whence) {
    return static_cast<OutputFile*>(self)->seek(offset, whence);
  };
  const bool can_seek = !is_standard_stream(path) && seek_in(file_, 0, SEEK_CUR) == 0;
  io_ = make_io(write_buffer_size, /*write_flag=*/1, this, nullptr, on_write,
                can_seek ? +on_seek : nullptr);
}

void OutputFile::erase_old_contents() {
  if (seekable() && phase_ == Phase::writing) {
    file_.clear();
  }
}

void OutputFile::check() const {
  LogCapture().check(io_->error);
}

void OutputFile::close() {
  avio_flush(io_.get());
  check();
  file_.close();
}

FilePosition OutputFile::mark(std::uint64_t settled) const {
  avio_flush(io_.get());
  check();
  return tagflow::detail::mark_output(file_, settled);
}

void OutputFile::rehearse_frames() {
  avio_flush(io_.get());
  phase_ = Phase::rehearsing_frames;
}

void OutputFile::rewind(const FilePosition& end) {
  tagflow::detail::rewind_output(file_, end);
  phase_ = Phase::writing;
  position_ = end.bytes;
  size_ = end.bytes;
}

void OutputFile::rewind(const FilePosition& end, std::uint64_t last_frame) {
  avio_flush(io_.get());
  check();
  if (size_ != end.bytes) {
    throw std::runtime_error(
        "it was begun by another version of FFmpeg; delete the checkpoint to start afresh");
  }
  tagflow::detail::rewind_output(file_, end, last_frame);
  for (const Patch& patch : std::exchange(patches_, {})) {
    file_.seek(static_cast<std::int64_t>(patch.offset));
    file_.write(std::as_bytes(std::span(patch.bytes)));
  }
  file_.seek(static_cast<std::int64_t>(end.bytes));
  phase_ = Phase::writing;
}

void OutputFile::deliver(std::span<const std::uint8_t> bytes) {
  if (phase_ == Phase::writing) {
    file_.write(std::as_bytes(bytes));
  } else if (phase_ == Phase::rehearsing_header || position_ + bytes.size() <= size_) {
    patches_.push_back({position_, {bytes.begin(), bytes.end()}});
  }
}

int OutputFile::write(std::span<const std::uint8_t> bytes) noexcept {
  try {
    deliver(bytes);
  } catch (const std::system_error& error) {
    return AVERROR(error.code().value());
  } catch (const std::bad_alloc&) {
    return AVERROR(ENOMEM);
  }
  position_ += bytes.size();
  size_ = std::max(size_, position_);
  return static_cast<int>(bytes.size());
}

std::int64_t OutputFile::seek(std::int64_t offset, int whence) noexcept {
  const std::int64_t result = seek_in(file_, offset, whence);
  // Not `result`: a device such as /dev/null accepts any offset, and answers 0.
  if (result >= 0 && whence == SEEK_SET) {
    position_ = static_cast<std::uint64_t>(offset);
  }
  return result;
}

}  // namespace tagflow::media::detail
