#pragma once

#include <tagflow/media/rational.hpp>

#include <cstdint>

namespace tagflow::media {

/// How densely colour is sampled.
enum class ChromaLayout : std::uint8_t {
  grey,    ///< Luma only.
  yuv420,  ///< Half the width and half the height.
  yuv422,  ///< Half the width.
  yuv444,  ///< At every pixel.
};

/// Which sample values stand for black, white and the strongest colours.
enum class ColourRange : std::uint8_t {
  limited,  ///< Luma 16 to 235 and chroma 16 to 240, as in most video.
  full,     ///< 0 to 255, as in JPEG.
};

/// The ITU-R recommendation that relates Y, Cb and Cr to red, green and blue.
enum class ColourMatrix : std::uint8_t { bt601, bt709, bt2020 };

/// Whether a frame's even and odd rows were taken at different times, and which of them first.
enum class Interlacing : std::uint8_t { none, top_first, bottom_first };

/// The greatest width or height that is read.
inline constexpr int largest_side = 100'000;
/// The most pixels that are read as one picture or frame.
inline constexpr int most_pixels = 250'000'000;

/// Everything about a frame but its samples. Those of one video differ only in `periods_shown`.
struct VideoFormat {
  int width = 0;
  int height = 0;
  ChromaLayout layout = ChromaLayout::yuv420;
  ColourRange range = ColourRange::limited;
  ColourMatrix matrix = ColourMatrix::bt601;
  /// Frames a second.
  Rational frame_rate{25, 1};
  /// A pixel's width over its height.
  Rational pixel_aspect{1, 1};
  Interlacing interlacing = Interlacing::none;
  /// How long the frame is shown, in periods of `frame_rate`. It is 1 unless the rate is variable.
  /// A result that is made in its input's format thus keeps its input's timing.
  Rational periods_shown{1, 1};

  /// Plane 0 is Y. Unless the video is grey, plane 1 is Cb and plane 2 is Cr.
  constexpr int plane_count() const noexcept { return layout == ChromaLayout::grey ? 1 : 3; }

  /// How many columns of pixels share one sample of `plane`: 1 or 2.
  constexpr int columns_per_sample(int plane) const noexcept {
    const bool halved = layout == ChromaLayout::yuv420 || layout == ChromaLayout::yuv422;
    return plane > 0 && halved ? 2 : 1;
  }

  /// How many rows of pixels share one sample of `plane`: 1 or 2.
  constexpr int rows_per_sample(int plane) const noexcept {
    return plane > 0 && layout == ChromaLayout::yuv420 ? 2 : 1;
  }

  /// The size of `plane` in samples. Half of an odd size is rounded up.
  constexpr int plane_width(int plane) const noexcept {
    return columns_per_sample(plane) == 2 ? width - (width / 2) : width;
  }
  constexpr int plane_height(int plane) const noexcept {
    return rows_per_sample(plane) == 2 ? height - (height / 2) : height;
  }

  bool operator==(const VideoFormat& other) const noexcept = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(width, height, layout, range, matrix, frame_rate, pixel_aspect, interlacing,
            periods_shown);
  }
};

}  // namespace tagflow::media
