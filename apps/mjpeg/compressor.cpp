#include "mjpeg/compressor.hpp"

#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <stdexcept>

#include "mjpeg/band_reader.hpp"
#include "mjpeg/coefficient_feed.hpp"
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
      coefficients_.compress(frame, flat_table(jpeg_quality_scaling(settings_.quality)));
    } else {
      compress_samples(frame);
    }
    return context_.output();
  }

 private:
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
  CoefficientFeed coefficients_{context_};
};

Compressor::Compressor(const EncoderSettings& settings) {
  if (settings.quality < 1 || settings.quality > 100) {
    throw std::invalid_argument(
        fmt::format("quality {} is not between 1 and 100", settings.quality));
  }
  state_ = std::make_unique<State>(settings);
}

Compressor::Compressor(Compressor&& other) noexcept = default;
Compressor& Compressor::operator=(Compressor&& other) noexcept = default;
Compressor::~Compressor() = default;

std::span<std::uint8_t> Compressor::compress(const media::Frame& frame) {
  check_fits_jpeg(frame.format());
  return state_->compress(frame);
}

}  // namespace tagflow::mjpeg
