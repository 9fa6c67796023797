#include "reading/input_file.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <stdexcept>

#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {
namespace {

/// Small, because only larger reads bypass the buffer, and whatever lands in it is copied again.
constexpr int io_buffer_size = 4096;

/// The most that Linux grants by default. A frame then crosses a pipe in a few steps, not dozens.
constexpr int pipe_capacity = 1 << 20;

int open_for_reading(const std::filesystem::path& path) {
  return is_standard_stream(path) ? ::fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                  : ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : file_(open_for_reading(path)), stop_event_(::eventfd(0, EFD_CLOEXEC)) {
  const struct stat status = file_.status();
  if (S_ISDIR(status.st_mode)) {
    throw std::runtime_error("it is a folder; name a video file");
  }
  if (S_ISFIFO(status.st_mode)) {
    ::fcntl(file_.number(), F_SETPIPE_SZ, pipe_capacity);  // A refusal costs only speed.
  }
  // Standard input may be a file of which a part has been read. That is treated as a pipe.
  if (S_ISREG(status.st_mode) && file_.seek(0, SEEK_CUR) == 0) {
    size_ = status.st_size;
  }

  const auto on_read = [](void* self, std::uint8_t* bytes, int count) {
    return static_cast<InputFile*>(self)->read({bytes, static_cast<std::size_t>(count)});
  };
  const auto on_seek = [](void* self, std::int64_t offset, int whence) {
    return static_cast<InputFile*>(self)->file_.seek(offset, whence);
  };
  io_ =
      make_io(io_buffer_size, /*write_flag=*/0, this, on_read, nullptr, size_ ? +on_seek : nullptr);
}

void InputFile::check() const {
  LogCapture().check(io_->error);
}

int InputFile::read(std::span<std::uint8_t> bytes) noexcept {
  while (true) {
    if (const int status = size_ ? 0 : wait_for_bytes(); status < 0) {
      return status;
    }
    const ssize_t count = ::read(file_.number(), bytes.data(), bytes.size());
    if (count >= 0) {
      return count == 0 ? AVERROR_EOF : static_cast<int>(count);
    }
    if (errno != EINTR && errno != EAGAIN) {
      return AVERROR(errno);
    }
  }
}

int InputFile::wait_for_bytes() noexcept {
  const std::stop_callback wake(stop_, [this] { ::eventfd_write(stop_event_.number(), 1); });
  std::array<pollfd, 2> watched{{{file_.number(), POLLIN, 0}, {stop_event_.number(), POLLIN, 0}}};
  while (::poll(watched.data(), watched.size(), -1) < 0) {
    if (errno != EINTR) {
      return AVERROR(errno);
    }
  }
  return stop_.stop_requested() ? AVERROR_EXIT : 0;
}

}  // namespace tagflow::media::detail
