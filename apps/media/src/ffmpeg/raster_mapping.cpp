#include "ffmpeg/raster_mapping.hpp"

extern "C" {
#include <libavutil/imgutils.h>
#include <libavutil/pixdesc.h>
}

#include <algorithm>
#include <array>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <utility>

#include "ffmpeg/pixel_converter.hpp"

namespace tagflow::media::detail {
namespace {

AVPixelFormat pixel_format_of(const RasterFormat& format) {
  return packed_pixel_format(format.channels, format.bits, std::endian::native);
}

int row_bytes_of(const RasterFormat& format) {
  return format.width * static_cast<int>(format.bytes_per_pixel());
}

bool has_translucent_palette(const AVFrame& picture) {
  const std::span palette(reinterpret_cast<const std::uint32_t*>(picture.data[1]), AVPALETTE_COUNT);
  const auto is_translucent = [palette](std::uint8_t index) { return palette[index] >> 24 != 255; };
  // Only the entries in use count, since decoders leave the others blank.
  for (std::ptrdiff_t y = 0; y < picture.height; ++y) {
    const std::uint8_t* row = picture.data[0] + (y * picture.linesize[0]);
    if (std::any_of(row, row + picture.width, is_translucent)) {
      return true;
    }
  }
  return false;
}

RasterFormat smallest_format_for(const AVFrame& picture) {
  if (picture.format == AV_PIX_FMT_PAL8) {
    return {picture.width, picture.height, has_translucent_palette(picture) ? 4 : 3, 8};
  }
  const AVPixFmtDescriptor& traits =
      *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(picture.format));
  if ((traits.flags & AV_PIX_FMT_FLAG_FLOAT) != 0) {
    throw std::runtime_error("its samples are floating-point; convert them to 16 bits first");
  }
  return {picture.width, picture.height, traits.nb_components, traits.comp[0].depth > 8 ? 16 : 8};
}

bool is_valid(const Raster& raster) {
  const RasterFormat& format = raster.format;
  return format.width > 0 && format.height > 0 && format.channels >= 1 && format.channels <= 4 &&
         (format.bits == 8 || format.bits == 16) &&
         raster.samples.size() == format.pixel_count() * format.bytes_per_pixel();
}

}  // namespace

AVPixelFormat packed_pixel_format(int channels, int bits, std::endian order) {
  constexpr std::array shallow{AV_PIX_FMT_GRAY8, AV_PIX_FMT_YA8, AV_PIX_FMT_RGB24, AV_PIX_FMT_RGBA};
  constexpr std::array deep{AV_PIX_FMT_GRAY16, AV_PIX_FMT_YA16, AV_PIX_FMT_RGB48,
                            AV_PIX_FMT_RGBA64};
  const auto index = static_cast<std::size_t>(channels - 1);
  if (bits == 8) {
    return shallow.at(index);
  }
  return order == std::endian::native ? deep.at(index) : av_pix_fmt_swap_endianness(deep.at(index));
}

VideoFormat video_format_of(const RasterFormat& format) {
  return {.width = format.width,
          .height = format.height,
          .layout = format.has_colour() ? ChromaLayout::yuv444 : ChromaLayout::grey,
          .range = ColourRange::full};
}

Raster to_raster(Owned<AVFrame> picture, ColourMatrix matrix) {
  const RasterFormat format = smallest_format_for(*picture);
  if (!format.has_colour() && picture->color_range == AVCOL_RANGE_UNSPECIFIED) {
    picture->color_range = AVCOL_RANGE_JPEG;
  }
  VideoFormat target = video_format_of(format);
  target.matrix = matrix;
  picture = PixelConverter(target, pixel_format_of(format)).convert(std::move(picture));

  Raster raster{format, Buffer(format.pixel_count() * format.bytes_per_pixel())};
  av_image_copy_plane(raster.samples.edit<std::uint8_t>().data(), row_bytes_of(format),
                      picture->data[0], picture->linesize[0], row_bytes_of(format), format.height);
  return raster;
}

Owned<AVFrame> copy_to_picture(const Raster& raster) {
  if (!is_valid(raster)) {
    throw std::invalid_argument(
        "a raster needs pixels, 1 to 4 channels of 8 or 16 bits, and just the samples for those");
  }
  const RasterFormat& format = raster.format;
  Owned<AVFrame> picture = allocate_picture(video_format_of(format), pixel_format_of(format));
  av_image_copy_plane(picture->data[0], picture->linesize[0],
                      raster.samples.view<std::uint8_t>().data(), row_bytes_of(format),
                      row_bytes_of(format), format.height);
  return picture;
}

}  // namespace tagflow::media::detail
