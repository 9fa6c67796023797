#pragma once

#include <tagflow/media/raster.hpp>
#include <tagflow/media/video_format.hpp>

#include <bit>

#include "ffmpeg/objects.hpp"

// Translates between Rasters and FFmpeg's pictures.

namespace tagflow::media::detail {

/// The pixel format that is laid out as a Raster is, but in this byte order.
AVPixelFormat packed_pixel_format(int channels, int bits, std::endian order);

/// What FFmpeg's converters and encoders need to know of a raster.
VideoFormat video_format_of(const RasterFormat& format);

/// YCbCr becomes RGB by `matrix`. Throws std::runtime_error for floating-point samples.
Raster to_raster(Owned<AVFrame> picture, ColourMatrix matrix);

/// Throws std::invalid_argument unless the format is valid and the samples fill it.
Owned<AVFrame> copy_to_picture(const Raster& raster);

}  // namespace tagflow::media::detail
