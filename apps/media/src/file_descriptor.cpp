#include "file_descriptor.hpp"

extern "C" {
#include <libavformat/avio.h>
#include <libavutil/error.h>
}
#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

namespace tagflow::media::detail {

bool is_standard_stream(const std::filesystem::path& path) {
  return path.native() == "-";
}

FileDescriptor::FileDescriptor(int number) : number_(number) {
  if (number < 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

FileDescriptor::~FileDescriptor() {
  if (number_ >= 0) {
    ::close(number_);
  }
}

struct stat FileDescriptor::status() const noexcept {
  struct stat result{};
  ::fstat(number_, &result);
  return result;
}

std::int64_t FileDescriptor::seek(std::int64_t offset, int whence) const noexcept {
  if (whence == AVSEEK_SIZE) {
    return status().st_size;
  }
  const off_t position = ::lseek(number_, offset, whence);
  return position >= 0 ? position : AVERROR(errno);
}

void FileDescriptor::close() {
  if (::close(std::exchange(number_, -1)) != 0) {
    throw std::system_error(errno, std::generic_category());
  }
}

}  // namespace tagflow::media::detail
