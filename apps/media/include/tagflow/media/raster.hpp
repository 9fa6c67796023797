#pragma once

#include <tagflow/graph/buffer.hpp>

#include <cstddef>
#include <filesystem>
#include <stop_token>

// Still pictures with the very samples of their files. Every failure to read or write is a
// std::runtime_error that names the file.

namespace tagflow::media {

struct RasterFormat {
  int width = 0;
  int height = 0;
  /// 1 is grey; 2 is grey and alpha; 3 is red, green and blue; 4 is those and alpha.
  int channels = 1;
  /// Of each sample: 8, or 16 in the processor's byte order.
  int bits = 8;

  bool has_colour() const noexcept { return channels >= 3; }
  bool has_alpha() const noexcept { return channels % 2 == 0; }

  std::size_t bytes_per_pixel() const noexcept {
    return static_cast<std::size_t>(channels * bits / 8);
  }

  std::size_t pixel_count() const noexcept {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }

  bool operator==(const RasterFormat& other) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(width, height, channels, bits);
  }
};

/// A grey or RGB picture, for work that must be exact. A Frame is YCbCr, which rounds RGB.
struct Raster {
  RasterFormat format;
  /// Row by row from the top, with no padding, and with the channels of a pixel side by side.
  Buffer samples;

  std::size_t byte_size() const noexcept { return samples.size(); }

  bool operator==(const Raster& other) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(format, samples);
  }
};

/// Reads a picture, upright, in the smallest format that holds its samples. Palettes and YCbCr
/// become RGB, and other depths are scaled to the next of 8 and 16 bits. The file is opened as by a
/// VideoReader. Throws CancelledError if `stop` is requested while it waits on a pipe.
Raster read_raster(const std::filesystem::path& path, const std::stop_token& stop = {});

/// Throws unless a file of this name holds such a raster without loss: .png holds any. The others
/// hold no alpha, .pgm no colour, and .bmp only 8 bits. Touches no file.
void check_writable_raster_name(const std::filesystem::path& path, const RasterFormat& format = {});

/// Writes `raster` without loss, or refuses as above. In .ppm and .bmp, grey becomes three equal
/// channels. Throws std::invalid_argument if the samples do not fit the format.
void write_raster(const std::filesystem::path& path, const Raster& raster);

}  // namespace tagflow::media
