#pragma once

#include <tagflow/media/raster.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "numbers/layout.hpp"
#include "numbers/number_reader.hpp"

// Between pictures and streams of numbers.

namespace tagflow::numbers {

/// Gives a picture's levels from 0 to 255: grey for a layout of one channel, and otherwise red,
/// green and blue. Its last column and row are repeated to fill whole tiles.
class PictureReader final : public NumberReader {
 public:
  PictureReader(media::Raster picture, const Layout& layout);

  Buffer read() override;
  std::optional<std::uint64_t> length() const override;

 private:
  float level_at(std::size_t pixel, int channel) const;
  float grey_at(std::size_t pixel) const;

  media::Raster picture_;
  Layout layout_;
  std::size_t pixels_in_all_;
  std::size_t pixels_per_read_;
  std::size_t pixels_read_ = 0;
};

/// Gathers numbers into an 8-bit picture.
class PictureAssembly {
 public:
  /// The width must be known. Without a height, the count of the numbers tells it.
  PictureAssembly(const Dimensions& dimensions, const Layout& layout)
      : dimensions_(dimensions), layout_(layout) {}

  /// Throws std::runtime_error once there are too many for any picture.
  void add(std::span<const float> numbers);

  /// Throws std::runtime_error unless the numbers just fill a picture.
  media::Raster picture() const;

  /// How many lay beyond black and white.
  std::uint64_t clipped() const noexcept { return clipped_; }

  /// For checkpoints: what has been added.
  template <class Archive>
  void serialize(Archive& archive) {
    archive(levels_, clipped_);
  }

 private:
  media::RasterFormat filled_format() const;

  Dimensions dimensions_;
  Layout layout_;
  /// In the stream's order.
  std::vector<std::uint8_t> levels_;
  std::uint64_t clipped_ = 0;
};

}  // namespace tagflow::numbers
