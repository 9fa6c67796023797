#include "reading/input_file.hpp"

#include <tagflow/graph/read.hpp>

#include <stdexcept>
#include <system_error>

#include "camera/camera.hpp"
#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {
namespace {

/// Small, because only larger reads bypass the buffer, and whatever lands in it is copied again.
constexpr int read_buffer_size = 4096;

constexpr std::size_t longest_line = std::size_t{1} << 20;

}  // namespace

FileDescriptor open_for_reading(const std::filesystem::path& path) {
  // Merely to open a device can set it going, and a terminal would wait for ever.
  std::error_code open_will_tell;
  if (!is_standard_stream(path) && std::filesystem::is_character_file(path, open_will_tell)) {
    throw std::runtime_error(is_camera(path) ? "it is a camera; name a picture"
                                             : "it is a device, but not a camera");
  }
  return tagflow::detail::open_input(path);
}

InputFile::InputFile(FileDescriptor file, std::stop_token stop)
    : file_(std::move(file)), stop_(std::move(stop)) {
  // Standard input may be a file of which a part has been read. That is treated as a pipe.
  if (file_.is_regular() && file_.position() == 0) {
    size_ = file_.status().st_size;
  }

  const auto on_read = [](void* self, std::uint8_t* bytes, int count) {
    return static_cast<InputFile*>(self)->read({bytes, static_cast<std::size_t>(count)});
  };
  const auto on_seek = [](void* self, std::int64_t offset, int whence) {
    return seek_in(static_cast<InputFile*>(self)->file_, offset, whence);
  };
  io_ = make_io(read_buffer_size, /*write_flag=*/0, this, on_read, nullptr,
                size_ ? +on_seek : nullptr);
}

void InputFile::seek(std::int64_t offset) const {
  if (const std::int64_t result = avio_seek(io_.get(), offset, SEEK_SET); result < 0) {
    LogCapture().check(static_cast<int>(result));
  }
}

std::string InputFile::read_line() const {
  std::string line;
  while (!line.ends_with('\n') && line.size() < longest_line) {
    const int byte = avio_r8(io_.get());
    if (byte == 0 && io_->eof_reached != 0) {
      check();
      break;
    }
    line += static_cast<char>(byte);
  }
  return line;
}

void InputFile::check() const {
  LogCapture().check(io_->error);
}

int InputFile::read(std::span<std::uint8_t> bytes) noexcept {
  try {
    const auto count = read_some(file_.number(), std::as_writable_bytes(bytes), stop_);
    if (!count) {
      return AVERROR_EXIT;
    }
    return *count == 0 ? AVERROR_EOF : static_cast<int>(*count);
  } catch (const std::system_error& error) {
    return AVERROR(error.code().value());
  }
}

}  // namespace tagflow::media::detail
