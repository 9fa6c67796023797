#include "size_limits.hpp"

#include <fmt/core.h>
#include <tagflow/media/video_format.hpp>

#include <stdexcept>

namespace tagflow::media::detail {

std::string describe_size_limits() {
  return fmt::format("the limits are {} each way and {} in all", largest_side, most_pixels);
}

void check_size_limits(std::int64_t width, std::int64_t height) {
  if (width > largest_side || height > largest_side || width * height > most_pixels) {
    throw std::runtime_error(
        fmt::format("it has {}x{} pixels, and {}", width, height, describe_size_limits()));
  }
}

}  // namespace tagflow::media::detail
