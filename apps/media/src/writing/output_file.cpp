#include "writing/output_file.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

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
  if (seekable() && S_ISREG(file_.status().st_mode) && ::ftruncate(file_.number(), 0) != 0) {
    throw std::system_error(errno, std::generic_category());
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

int OutputFile::write(std::span<const std::uint8_t> bytes) noexcept {
  try {
    file_.write(std::as_bytes(bytes));
  } catch (const std::system_error& error) {
    return AVERROR(error.code().value());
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
