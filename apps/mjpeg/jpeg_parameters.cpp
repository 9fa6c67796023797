#include "mjpeg/jpeg_parameters.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <numeric>
#include <stdexcept>

namespace tagflow::mjpeg {
namespace {

/// JFIF's densities are all that tells the aspect in a stream with no container.
void set_pixel_aspect(jpeg_compress_struct& jpeg, media::Rational aspect) {
  constexpr int largest_density = std::numeric_limits<UINT16>::max();
  if (aspect.numerator < 1 || aspect.denominator < 1) {
    return;
  }
  const int larger = std::max(aspect.numerator, aspect.denominator);
  int divisor = std::gcd(aspect.numerator, aspect.denominator);
  if (larger / divisor > largest_density) {
    divisor = (larger / largest_density) + 1;
  }
  jpeg.X_density = static_cast<UINT16>(std::max(aspect.numerator / divisor, 1));
  jpeg.Y_density = static_cast<UINT16>(std::max(aspect.denominator / divisor, 1));
}

}  // namespace

void check_quality(int quality) {
  if (quality < 1 || quality > 100) {
    throw std::invalid_argument(fmt::format("quality {} is not between 1 and 100", quality));
  }
}

void set_parameters(jpeg_compress_struct& jpeg, const media::VideoFormat& format,
                    const EncoderSettings& settings) {
  jpeg.image_width = static_cast<JDIMENSION>(format.width);
  jpeg.image_height = static_cast<JDIMENSION>(format.height);
  jpeg.input_components = format.plane_count();
  jpeg.in_color_space = format.layout == media::ChromaLayout::grey ? JCS_GRAYSCALE : JCS_YCbCr;
  jpeg_set_defaults(&jpeg);

  // JPEG counts the luma samples that go with each chroma sample.
  jpeg.comp_info[0].h_samp_factor = format.columns_per_sample(1);
  jpeg.comp_info[0].v_samp_factor = format.rows_per_sample(1);
  const bool restarts = settings.restart_markers == RestartMarkers::every_mcu_row;
  jpeg.restart_in_rows = restarts ? 1 : 0;
  // Strips are encoded apart but share one header, so they keep the standard Huffman tables.
  jpeg.optimize_coding = settings.tuning == Tuning::psnr && !restarts ? TRUE : FALSE;
  set_pixel_aspect(jpeg, format.pixel_aspect);
}

}  // namespace tagflow::mjpeg
