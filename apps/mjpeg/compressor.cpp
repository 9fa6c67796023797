#include "mjpeg/compressor.hpp"

#include <array>
#include <cstddef>
#include <vector>

#include "mjpeg/band_reader.hpp"
#include "mjpeg/coefficient_feed.hpp"
#include "mjpeg/flat_quantiser.hpp"
#include "mjpeg/jpeg_geometry.hpp"
#include "mjpeg/jpeg_parameters.hpp"
#include "mjpeg/libjpeg_context.hpp"

namespace tagflow::mjpeg {

class Compressor::State {
 public:
  explicit State(const EncoderSettings& settings) : settings_(settings) {}

  std::span<std::uint8_t> compress(const media::Frame& frame) {
    context_.call([&](jpeg_compress_struct& jpeg) {
      jpeg_abort_compress(&jpeg);  // The last picture may have failed half way.
      set_parameters(jpeg, frame.format(), settings_);
    });
    if (settings_.tuning == Tuning::psnr) {
      compress_flat(frame, flat_table(jpeg_quality_scaling(settings_.quality)));
    } else {
      compress_samples(frame);
    }
    return context_.output();
  }

 private:
  void compress_flat(const media::Frame& frame, const QuantisationTable& table) {
    context_.call([&](jpeg_compress_struct& jpeg) {
      for (int component = 0; component < jpeg.num_components; ++component) {
        jpeg.comp_info[component].quant_tbl_no = 0;
      }
      jpeg_add_quant_table(&jpeg, 0, table.data(), /*scale_factor=*/100, /*force_baseline=*/TRUE);
    });
    compress_coefficients(context_, [&](int plane, int mcu_row) {
      return quantise_band(frame, table, plane, mcu_row);
    });
  }

  std::span<const std::int16_t> quantise_band(const media::Frame& frame,
                                              const QuantisationTable& table, int plane,
                                              int mcu_row) {
    const auto index = static_cast<std::size_t>(plane);
    const std::span rows = readers_[index].read(frame, plane, mcu_row);
    const auto width = static_cast<std::size_t>(padded_width(frame.format(), plane));
    coefficients_[index].resize(width * rows.size());
    const std::span band(coefficients_[index]);
    for (std::size_t top = 0; top < rows.size(); top += block_size) {
      quantise_blocks(rows.subspan(top).first<block_size>(), table,
                      band.subspan(top * width, block_size * width));
    }
    return band;
  }

  void compress_samples(const media::Frame& frame) {
    context_.call([&](jpeg_compress_struct& jpeg) {
      jpeg_set_quality(&jpeg, settings_.quality, /*force_baseline=*/TRUE);
      jpeg.raw_data_in = TRUE;
      jpeg_start_compress(&jpeg, /*write_all_tables=*/TRUE);
    });
    for (int mcu_row = 0; mcu_row < mcu_row_count(frame.format()); ++mcu_row) {
      compress_band(frame, mcu_row);
    }
    context_.call([](jpeg_compress_struct& jpeg) { jpeg_finish_compress(&jpeg); });
  }

  void compress_band(const media::Frame& frame, int mcu_row) {
    std::array<JSAMPARRAY, 3> band{};
    for (int plane = 0; plane < frame.format().plane_count(); ++plane) {
      const auto index = static_cast<std::size_t>(plane);
      // libjpeg only reads the samples, but its types predate const.
      band[index] = const_cast<JSAMPARRAY>(readers_[index].read(frame, plane, mcu_row).data());
    }
    const auto height = static_cast<JDIMENSION>(mcu_height(frame.format()));
    context_.call(
        [&](jpeg_compress_struct& jpeg) { jpeg_write_raw_data(&jpeg, band.data(), height); });
  }

  EncoderSettings settings_;
  LibjpegContext context_;
  std::array<BandReader, 3> readers_;
  std::array<std::vector<std::int16_t>, 3> coefficients_;
};

Compressor::Compressor(const EncoderSettings& settings) {
  check_quality(settings.quality);
  state_ = std::make_unique<State>(settings);
}

Compressor::Compressor(Compressor&& other) noexcept = default;
Compressor& Compressor::operator=(Compressor&& other) noexcept = default;
Compressor::~Compressor() = default;

std::span<std::uint8_t> Compressor::compress(const media::Frame& frame) {
  check_fits_jpeg(frame.format());
  return state_->compress(to_bt601(frame));
}

}  // namespace tagflow::mjpeg
