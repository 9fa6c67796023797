#include "file_descriptor.hpp"

extern "C" {
#include <libavformat/avio.h>
#include <libavutil/error.h>
}
#include <unistd.h>

#include <cerrno>

namespace tagflow::media::detail {

std::int64_t seek_in(const FileDescriptor& file, std::int64_t offset, int whence) noexcept {
  if (whence == AVSEEK_SIZE) {
    return file.status().st_size;
  }
  const off_t position = ::lseek(file.number(), offset, whence);
  return position >= 0 ? position : AVERROR(errno);
}

}  // namespace tagflow::media::detail
