#include "mjpeg/jpeg_geometry.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <string_view>

namespace tagflow::mjpeg {
namespace {

void check_side(std::string_view name, int side) {
  if (side < 1) {
    throw std::runtime_error(fmt::format("{} {} leaves no pixels to encode", name, side));
  }
  if (side > largest_side) {
    throw std::runtime_error(
        fmt::format("{} {} is over JPEG's limit of {}", name, side, largest_side));
  }
}

}  // namespace

void check_fits_jpeg(const media::VideoFormat& format) {
  check_side("width", format.width);
  check_side("height", format.height);
}

}  // namespace tagflow::mjpeg
