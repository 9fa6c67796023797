#include "camera/camera.hpp"

#include <sys/stat.h>
#include <sys/sysmacros.h>

#include "file_descriptor.hpp"

namespace tagflow::media::detail {

bool is_camera(const std::filesystem::path& path) noexcept {
  // Linux gives this major number to every V4L2 device, whatever its name.
  constexpr unsigned video_major = 81;
  struct stat status{};
  if (is_standard_stream(path) || ::stat(path.c_str(), &status) != 0) {
    return false;
  }
  return S_ISCHR(status.st_mode) && major(status.st_rdev) == video_major;
}

}  // namespace tagflow::media::detail
