#include "writing/output_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <stdexcept>
#include <system_error>

#include "ffmpeg/log_capture.hpp"
#include "read_mark.hpp"

namespace tagflow::media::detail {
namespace {

/// Holds any header whole, so that a muxer can go back and complete it even on a pipe.
constexpr int write_buffer_size = 256 << 10;

int open_for_writing(const std::filesystem::path& path) {
  return is_standard_stream(path) ? ::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : ::open(path.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
}

}  // namespace

OutputFile::OutputFile(const std::filesystem::path& path) : file_(open_for_writing(path)) {
  if (ReadMark::is_on(file_)) {
    throw std::runtime_error("it is being read; choose another name for the output");
  }
  // Generic, because the bytes are const from FFmpeg 7 on.
  const auto on_write = [](void* self, auto* bytes, int count) {
    return static_cast<OutputFile*>(self)->write({bytes, static_cast<std::size_t>(count)});
  };
  const auto on_seek = [](void* self, std::int64_t offset, int whence) {
    return static_cast<OutputFile*>(self)->seek(offset, whence);
  };
  const bool can_seek = !is_standard_stream(path) && file_.seek(0, SEEK_CUR) == 0;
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
  for (std::span rest = bytes; !rest.empty();) {
    const ssize_t count = ::write(file_.number(), rest.data(), rest.size());
    if (count >= 0) {
      rest = rest.subspan(static_cast<std::size_t>(count));
      position_ += static_cast<std::uint64_t>(count);
      size_ = std::max(size_, position_);
    } else if (errno == EAGAIN) {
      // Whoever gave us standard output may have made it non-blocking.
      pollfd watched{file_.number(), POLLOUT, 0};
      ::poll(&watched, 1, -1);
    } else if (errno != EINTR) {
      return AVERROR(errno);
    }
  }
  return static_cast<int>(bytes.size());
}

std::int64_t OutputFile::seek(std::int64_t offset, int whence) noexcept {
  const std::int64_t result = file_.seek(offset, whence);
  // Not `result`: a device such as /dev/null accepts any offset, and answers 0.
  if (result >= 0 && whence == SEEK_SET) {
    position_ = static_cast<std::uint64_t>(offset);
  }
  return result;
}

}  // namespace tagflow::media::detail
