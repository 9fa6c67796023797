// Each loop over samples is in 16-bit arithmetic, which compilers vectorise, and which gives the
// same bits on every processor.

#include <tagflow/media/frame.hpp>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace tagflow::media {
namespace {

constexpr auto at_full_range = [](std::uint8_t limited) {
  const auto above_black =
      static_cast<std::uint8_t>(std::clamp<std::uint8_t>(limited, 16, 235) - 16);
  const auto scaled = static_cast<std::uint16_t>((above_black * 255) + 109);
  return static_cast<std::uint8_t>(scaled / 219);
};

/// Sums of weighted samples are in 64ths of a level.
constexpr int sum_fraction_bits = 6;

/// A factor below 2 for a sample's distance from 128.
class Weight {
 public:
  explicit Weight(double factor) : fixed_(static_cast<std::int16_t>(std::lround(factor * 16384))) {}

  std::int16_t operator()(std::uint8_t sample) const noexcept {
    const auto distance = static_cast<std::int16_t>((sample - 128) * 256);
    return static_cast<std::int16_t>((distance * fixed_) >> 16);
  }

 private:
  std::int16_t fixed_;
};

/// What one plane of the result takes of Cb and Cr.
struct ChromaMix {
  ChromaMix(double blue_factor, double red_factor, double level)
      : blue(blue_factor),
        red(red_factor),
        // Half a level rounds the sum, and a 64th makes up for the weights, which round down.
        base(static_cast<std::int16_t>(std::lround((level + 0.5) * (1 << sum_fraction_bits)) + 1)) {
  }

  std::int16_t operator()(std::uint8_t cb, std::uint8_t cr) const noexcept {
    return static_cast<std::int16_t>(base + blue(cb) + red(cr));
  }

  Weight blue;
  Weight red;
  std::int16_t base;
};

/// Grey stays grey under every matrix, so the new Cb and Cr do not depend on Y.
struct MatrixChange {
  Weight luma_gain;
  ChromaMix luma;
  ChromaMix blue;
  ChromaMix red;
};

MatrixChange change_from(const VideoFormat& format) {
  // The shares of red and blue in luma, from the ITU-R's recommendations.
  const auto [kr, kb] =
      format.matrix == ColourMatrix::bt709 ? std::pair(0.2126, 0.0722) : std::pair(0.2627, 0.0593);
  const bool is_full = format.range == ColourRange::full;
  const double luma_gain = is_full ? 1 : 255.0 / 219;
  const double chroma_gain = is_full ? 1 : 255.0 / 224;
  // B - Y for one step of Cb, R - Y for one of Cr, and then what each step adds to BT.601's luma.
  const double blue = 2 * (1 - kb) * chroma_gain;
  const double red = 2 * (1 - kr) * chroma_gain;
  const double luma_by_cb = blue * (0.114 - (0.587 * kb / (1 - kr - kb)));
  const double luma_by_cr = red * (0.299 - (0.587 * kr / (1 - kr - kb)));
  return {Weight(luma_gain),
          {luma_by_cb, luma_by_cr, (is_full ? 128 : 128 - 16) * luma_gain},
          {(blue - luma_by_cb) / 1.772, -luma_by_cr / 1.772, 128},
          {-luma_by_cb / 1.402, (red - luma_by_cr) / 1.402, 128}};
}

std::uint8_t level_of(std::int16_t sum) noexcept {
  const auto level = static_cast<std::int16_t>(sum >> sum_fraction_bits);
  return static_cast<std::uint8_t>(std::min<std::int16_t>(std::max<std::int16_t>(level, 0), 255));
}

using SampleRow = std::span<const std::uint8_t>;

void mix_chroma_row(ChromaMix mix, SampleRow cb, SampleRow cr, std::span<std::uint8_t> result) {
  for (std::size_t x = 0; x < result.size(); ++x) {
    result[x] = level_of(mix(cb[x], cr[x]));
  }
}

/// What the colour of each pixel adds to its luma.
template <std::size_t ColumnsPerSample>
void find_luma_shifts(ChromaMix mix, SampleRow cb, SampleRow cr, std::span<std::int16_t> shifts) {
  for (std::size_t x = 0; x < cb.size(); ++x) {
    const std::int16_t shift = mix(cb[x], cr[x]);
    for (std::size_t column = 0; column < ColumnsPerSample; ++column) {
      shifts[(x * ColumnsPerSample) + column] = shift;
    }
  }
}

void shift_luma_row(Weight gain, SampleRow luma, std::span<const std::int16_t> shifts,
                    std::span<std::uint8_t> result) {
  for (std::size_t x = 0; x < result.size(); ++x) {
    result[x] = level_of(static_cast<std::int16_t>(gain(luma[x]) + shifts[x]));
  }
}

}  // namespace

Frame to_grey(const Frame& frame) {
  Frame luma = frame.luma();
  VideoFormat format = luma.format();
  if (std::exchange(format.range, ColourRange::full) == ColourRange::full) {
    return luma;
  }
  Frame grey(format);
  const PlaneView target = grey.edit_plane(0);
  for (int y = 0; y < format.height; ++y) {
    std::ranges::transform(luma.plane(0).row(y), target.row(y).begin(), at_full_range);
  }
  return grey;
}

Frame to_bt601(const Frame& frame) {
  VideoFormat format = frame.format();
  if (format.matrix == ColourMatrix::bt601 || format.layout == ChromaLayout::grey) {
    return frame;
  }
  const MatrixChange change = change_from(format);
  format.matrix = ColourMatrix::bt601;
  format.range = ColourRange::full;
  Frame result(format);
  const auto find_shifts =
      format.columns_per_sample(1) == 2 ? find_luma_shifts<2> : find_luma_shifts<1>;
  std::vector<std::int16_t> shifts(static_cast<std::size_t>(format.width) + 1);
  for (int y = 0; y < format.height; ++y) {
    if (y % format.rows_per_sample(1) == 0) {
      const int row = y / format.rows_per_sample(1);
      const SampleRow cb = frame.plane(1).row(row);
      const SampleRow cr = frame.plane(2).row(row);
      mix_chroma_row(change.blue, cb, cr, result.edit_plane(1).row(row));
      mix_chroma_row(change.red, cb, cr, result.edit_plane(2).row(row));
      find_shifts(change.luma, cb, cr, shifts);
    }
    shift_luma_row(change.luma_gain, frame.plane(0).row(y), shifts, result.edit_plane(0).row(y));
  }
  return result;
}

}  // namespace tagflow::media
