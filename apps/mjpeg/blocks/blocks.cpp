#include "mjpeg/blocks/blocks.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numbers>

#include "mjpeg/band_reader.hpp"
#include "mjpeg/coefficient_feed.hpp"
#include "mjpeg/jpeg_parameters.hpp"

namespace tagflow::mjpeg {
namespace {

constexpr std::size_t block_side = block_size;
using Matrix = std::array<float, block_area>;

struct Bases {
  /// The weight of each sample in a frequency lies in that frequency's row, or its column.
  Matrix by_rows{};
  Matrix by_columns{};
};

/// ITU-T T.81, section A.3.3.
Bases make_bases() noexcept {
  Bases bases;
  for (std::size_t frequency = 0; frequency < block_side; ++frequency) {
    for (std::size_t position = 0; position < block_side; ++position) {
      const auto sixteenths = static_cast<double>(((2 * position) + 1) * frequency);
      const double wave =
          frequency == 0 ? std::sqrt(0.5) : std::cos(sixteenths * std::numbers::pi / 16);
      bases.by_rows[(frequency * block_side) + position] = static_cast<float>(wave / 2);
      bases.by_columns[(position * block_side) + frequency] = static_cast<float>(wave / 2);
    }
  }
  return bases;
}

const Bases cosine_bases = make_bases();

Matrix product(const Matrix& left, const Matrix& right) {
  Matrix result{};
  for (std::size_t row = 0; row < block_area; row += block_side) {
    // Once this loop is unrolled, g++ vectorises the rows instead, which is three times as slow.
#pragma GCC unroll 1
    for (std::size_t column = 0; column < block_side; ++column) {
      float sum = 0;
      for (std::size_t term = 0; term < block_side; ++term) {
        sum += left[row + term] * right[(term * block_side) + column];
      }
      result[row + column] = sum;
    }
  }
  return result;
}

}  // namespace

BlockQuantiser standard_quantiser(int plane, int quality) {
  check_quality(quality);
  BlockQuantiser quantiser;
  LibjpegContext().call([&](jpeg_compress_struct& jpeg) {
    jpeg_set_quality(&jpeg, quality, /*force_baseline=*/TRUE);
    std::ranges::transform(jpeg.quant_tbl_ptrs[std::min(plane, 1)]->quantval,
                           quantiser.reciprocals.begin(),
                           [](UINT16 step) { return 1 / static_cast<float>(step); });
  });
  return quantiser;
}

fields::Array<std::uint8_t, 2> cut_into_blocks(const media::Frame& frame, int plane) {
  const media::VideoFormat& format = frame.format();
  check_fits_jpeg(format);
  if (plane >= format.plane_count()) {
    return fields::Array<std::uint8_t, 2>(0, block_area);
  }
  const int width = padded_width(format, plane);
  const int height = mcu_row_count(format) * mcu_height(format) / format.rows_per_sample(plane);
  fields::Array<std::uint8_t, 2> blocks((width / block_size) * (height / block_size), block_area);
  auto next = blocks.edit().begin();
  BandReader reader;
  for (int mcu_row = 0; mcu_row < mcu_row_count(format); ++mcu_row) {
    const std::span rows = reader.read(frame, plane, mcu_row);
    for (std::size_t top = 0; top < rows.size(); top += block_side) {
      for (int left = 0; left < width; left += block_size) {
        for (const std::uint8_t* row : rows.subspan(top, block_side)) {
          next = std::copy_n(row + left, block_side, next);
        }
      }
    }
  }
  return blocks;
}

void transform_block(std::span<const std::uint8_t> samples, const BlockQuantiser& quantiser,
                     std::span<std::int16_t> coefficients) {
  Matrix centred{};
  for (std::size_t place = 0; place < block_area; ++place) {
    centred[place] = static_cast<float>(samples[place] - 128);
  }
  const Matrix spectrum = product(product(cosine_bases.by_rows, centred), cosine_bases.by_columns);
  for (std::size_t place = 0; place < block_area; ++place) {
    const float steps = spectrum[place] * quantiser.reciprocals[place];
    coefficients[place] = static_cast<std::int16_t>(steps + std::copysign(0.5F, steps));
  }
}

media::JpegFrame BlockCoder::operator()(media::VideoFormat format, int quality,
                                        const Planes& planes) {
  context_.call([&](jpeg_compress_struct& jpeg) {
    set_parameters(jpeg, format, {});
    jpeg_set_quality(&jpeg, quality, /*force_baseline=*/TRUE);
  });
  const auto bands = static_cast<std::size_t>(mcu_row_count(format));
  compress_coefficients(context_, [&](int plane, int mcu_row) {
    const std::span blocks = planes[static_cast<std::size_t>(plane)];
    const std::size_t band = blocks.size() / bands;
    return blocks.subspan(static_cast<std::size_t>(mcu_row) * band, band);
  });
  return {as_encoded(format), Buffer::copy_of(std::as_bytes(context_.output()))};
}

}  // namespace tagflow::mjpeg
