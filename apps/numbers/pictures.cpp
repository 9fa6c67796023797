#include "numbers/pictures.hpp"

#include <fmt/core.h>
#include <tagflow/media/video_format.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>
#include <utility>

namespace tagflow::numbers {
namespace {

/// As many as can be read back.
constexpr std::size_t most_picture_pixels = media::most_pixels;

/// The order in which a picture's pixels lie in a stream.
class Tiling {
 public:
  Tiling(const media::RasterFormat& format, int tile)
      : width_(static_cast<std::size_t>(format.width)),
        height_(static_cast<std::size_t>(format.height)),
        side_(static_cast<std::size_t>(tile)) {}

  std::size_t pixels_in_a_row_of_tiles() const { return tiles_for(width_) * side_ * side_; }
  std::size_t pixels_in_all() const { return pixels_in_a_row_of_tiles() * tiles_for(height_); }

  /// The picture's pixel that is at `place` in the stream, or the nearest if that is padding.
  std::size_t pixel_at(std::size_t place) const {
    const std::size_t tile = place / (side_ * side_);
    const std::size_t x = (tile % tiles_for(width_) * side_) + (place % side_);
    const std::size_t y = (tile / tiles_for(width_) * side_) + (place / side_ % side_);
    return (std::min(y, height_ - 1) * width_) + std::min(x, width_ - 1);
  }

  std::size_t place_of(std::size_t pixel) const {
    const std::size_t x = pixel % width_;
    const std::size_t y = pixel / width_;
    const std::size_t tile = (y / side_ * tiles_for(width_)) + (x / side_);
    return (((tile * side_) + (y % side_)) * side_) + (x % side_);
  }

 private:
  std::size_t tiles_for(std::size_t pixels) const { return (pixels + side_ - 1) / side_; }

  std::size_t width_;
  std::size_t height_;
  std::size_t side_;
};

}  // namespace

PictureReader::PictureReader(media::Raster picture, const Layout& layout)
    : picture_(std::move(picture)),
      layout_(layout),
      pixels_in_all_(Tiling(picture_.format, layout.tile).pixels_in_all()),
      pixels_per_read_(numbers_per_read / static_cast<std::size_t>(layout.channels)) {}

Buffer PictureReader::read() {
  const Tiling tiling(picture_.format, layout_.tile);
  const std::size_t count = std::min(pixels_per_read_, pixels_in_all_ - pixels_read_);
  Buffer numbers(count * static_cast<std::size_t>(layout_.channels) * sizeof(float));
  auto next = numbers.edit<float>().begin();
  for (std::size_t place = pixels_read_; place < pixels_read_ + count; ++place) {
    const std::size_t pixel = tiling.pixel_at(place);
    for (int channel = 0; channel < layout_.channels; ++channel) {
      *next++ = layout_.channels == 1 ? grey_at(pixel) : level_at(pixel, channel);
    }
  }
  pixels_read_ += count;
  return numbers;
}

std::optional<std::uint64_t> PictureReader::length() const {
  return (pixels_in_all_ + pixels_per_read_ - 1) / pixels_per_read_;
}

float PictureReader::level_at(std::size_t pixel, int channel) const {
  const media::RasterFormat& format = picture_.format;
  const std::size_t sample = (pixel * static_cast<std::size_t>(format.channels)) +
                             static_cast<std::size_t>(format.has_colour() ? channel : 0);
  if (format.bits == 8) {
    return picture_.samples.view<std::uint8_t>()[sample];
  }
  return static_cast<float>(picture_.samples.view<std::uint16_t>()[sample]) / 257;
}

float PictureReader::grey_at(std::size_t pixel) const {
  if (!picture_.format.has_colour()) {
    return level_at(pixel, 0);
  }
  return std::round((0.299F * level_at(pixel, 0)) + (0.587F * level_at(pixel, 1)) +
                    (0.114F * level_at(pixel, 2)));
}

void PictureAssembly::add(std::span<const float> numbers) {
  if (levels_.size() / static_cast<std::size_t>(layout_.channels) > most_picture_pixels) {
    throw std::runtime_error(fmt::format("a picture has at most {} pixels", most_picture_pixels));
  }
  const float scale = 255 / layout_.white;
  for (const float number : numbers) {
    const float level = std::round(number * scale);
    const bool fits = level >= 0 && level <= 255;
    clipped_ += fits ? 0U : 1U;
    levels_.push_back(static_cast<std::uint8_t>(level > 0 ? std::min(level, 255.0F) : 0));
  }
}

media::Raster PictureAssembly::picture() const {
  const media::RasterFormat format = filled_format();
  const Tiling tiling(format, layout_.tile);
  const std::size_t size = format.bytes_per_pixel();
  media::Raster picture{format, Buffer(format.pixel_count() * size)};
  const std::span samples = picture.samples.edit<std::uint8_t>();
  for (std::size_t pixel = 0; pixel < format.pixel_count(); ++pixel) {
    std::copy_n(&levels_[tiling.place_of(pixel) * size], size, &samples[pixel * size]);
  }
  return picture;
}

media::RasterFormat PictureAssembly::filled_format() const {
  media::RasterFormat format{dimensions_.width, dimensions_.height, layout_.channels};
  if (format.height == 0) {
    const std::size_t band =
        Tiling(format, layout_.tile).pixels_in_a_row_of_tiles() * format.bytes_per_pixel();
    format.height = std::max(static_cast<int>(levels_.size() / band), 1) * layout_.tile;
  }
  const std::size_t needed =
      Tiling(format, layout_.tile).pixels_in_all() * format.bytes_per_pixel();
  if (levels_.size() != needed) {
    throw std::runtime_error(fmt::format(
        "there are {} numbers, and a picture of {}x{} takes {}; check --width and --height",
        levels_.size(), format.width, format.height, needed));
  }
  return format;
}

}  // namespace tagflow::numbers
