#include "mjpeg/band_reader.hpp"

#include <algorithm>

#include "mjpeg/range_expansion.hpp"

namespace tagflow::mjpeg {
namespace {

/// Fills `padded` with `samples` in full range, and then with copies of the last of them.
void prepare_row(std::span<const std::uint8_t> samples, media::ColourRange range, int plane,
                 std::span<std::uint8_t> padded) {
  if (range == media::ColourRange::full) {
    std::ranges::copy(samples, padded.begin());
  } else if (plane == 0) {
    expand_luma(samples, padded);
  } else {
    expand_chroma(samples, padded);
  }
  const std::uint8_t edge = padded[samples.size() - 1];
  std::ranges::fill(padded.subspan(samples.size()), edge);
}

/// libjpeg reads a band in columns of eight rows, which the processor does not see coming.
void prefetch(std::span<const std::uint8_t> samples) {
  constexpr std::size_t cache_line = 64;
  for (std::size_t x = 0; x < samples.size(); x += cache_line) {
    __builtin_prefetch(&samples[x], /*rw=*/0, /*locality=*/2);
  }
}

}  // namespace

std::span<const std::uint8_t*> BandReader::read(const media::Frame& frame, int plane, int mcu_row) {
  const media::VideoFormat& format = frame.format();
  const media::PlaneView source = frame.plane(plane);
  const int height = mcu_height(format) / format.rows_per_sample(plane);
  const int width = padded_width(format, plane);
  const bool in_place = format.range == media::ColourRange::full && width == source.width();

  const auto stride = static_cast<std::size_t>(width);
  if (!in_place) {
    scratch_.resize(stride * rows_.size());
  }
  const media::PlaneView scratch(scratch_.data(), width, height, stride);

  const auto row_of = [&](int band_number, int y) {
    return source.row(std::min((band_number * height) + y, source.height() - 1));
  };
  const std::span band = std::span(rows_).first(static_cast<std::size_t>(height));
  for (int y = 0; y < height; ++y) {
    const std::span samples = row_of(mcu_row, y);
    prefetch(row_of(mcu_row + 1, y));
    if (!in_place) {
      prepare_row(samples, format.range, plane, scratch.row(y));
    }
    band[static_cast<std::size_t>(y)] = in_place ? samples.data() : scratch.row(y).data();
  }
  return band;
}

}  // namespace tagflow::mjpeg
