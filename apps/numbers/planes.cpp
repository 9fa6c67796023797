#include "numbers/planes.hpp"

namespace tagflow::numbers {

std::vector<std::uint8_t> plane_of(const media::Raster& picture, std::size_t plane) {
  const std::span bytes = picture.samples.view<std::uint8_t>();
  const std::size_t step = picture.format.bytes_per_pixel();
  std::vector<std::uint8_t> levels(picture.format.pixel_count());
  for (std::size_t pixel = 0; pixel < levels.size(); ++pixel) {
    levels[pixel] = bytes[(pixel * step) + plane];
  }
  return levels;
}

media::Raster join_planes(const media::RasterFormat& format,
                          std::span<const std::vector<std::uint8_t>> planes) {
  media::Raster picture{format, Buffer(format.pixel_count() * planes.size())};
  auto next = picture.samples.edit<std::uint8_t>().begin();
  for (std::size_t pixel = 0; pixel < format.pixel_count(); ++pixel) {
    for (const std::vector<std::uint8_t>& plane : planes) {
      *next++ = plane.at(pixel);
    }
  }
  return picture;
}

}  // namespace tagflow::numbers
