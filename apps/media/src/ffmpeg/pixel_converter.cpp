#include "ffmpeg/pixel_converter.hpp"

extern "C" {
#include <libavutil/opt.h>
}

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "ffmpeg/format_mapping.hpp"
#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {

Owned<AVFrame> allocate_picture(const VideoFormat& format, AVPixelFormat pixel_format) {
  const LogCapture log;
  Owned<AVFrame> picture = own(av_frame_alloc());
  picture->width = format.width;
  picture->height = format.height;
  picture->format = pixel_format;
  picture->color_range = to_ffmpeg(format.range);
  log.check(av_frame_get_buffer(picture.get(), 0));
  return picture;
}

Owned<AVFrame> copy_to_picture(const Frame& frame, ChromaLayout layout) {
  constexpr std::uint8_t no_colour = 128;
  VideoFormat format = frame.format();
  format.layout = layout;
  Owned<AVFrame> picture = allocate_picture(format, to_ffmpeg(layout));
  for (int plane = 0; plane < format.plane_count(); ++plane) {
    const PlaneView target(picture->data[plane], format.plane_width(plane),
                           format.plane_height(plane),
                           static_cast<std::size_t>(picture->linesize[plane]));
    if (plane >= frame.format().plane_count()) {
      target.fill(no_colour);
      continue;
    }
    const PlaneView source = frame.plane(plane);
    for (int y = 0; y < source.height(); ++y) {
      std::ranges::copy(source.row(y), target.row(y).begin());
    }
  }
  return picture;
}

Owned<AVFrame> PixelConverter::convert(Owned<AVFrame> picture) {
  const auto pixel_format = static_cast<AVPixelFormat>(picture->format);
  const Source source{pixel_format, range_of(pixel_format, picture->color_range)};
  const bool bottom_up = picture->linesize[0] < 0;
  if (without_range(pixel_format) == pixel_format_ && source.range == target_.range && !bottom_up) {
    return picture;
  }
  if (source != prepared_for_) {
    prepare_for(source);
  }
  const LogCapture log;
  Owned<AVFrame> converted = allocate_picture(target_, pixel_format_);
  log.check(sws_scale(scaler_.get(), picture->data, picture->linesize, 0, target_.height,
                      converted->data, converted->linesize));
  return converted;
}

void PixelConverter::prepare_for(Source source) {
  const LogCapture log;
  // sws_getContext takes no ranges, and it chooses a plain copy before they could be set.
  scaler_ = own(sws_alloc_context());
  const auto set = [&](const char* option, std::int64_t value) {
    log.check(av_opt_set_int(scaler_.get(), option, value, 0));
  };
  set("srcw", target_.width);
  set("srch", target_.height);
  set("src_format", source.pixel_format);
  set("src_range", source.range == ColourRange::full ? 1 : 0);
  set("dstw", target_.width);
  set("dsth", target_.height);
  set("dst_format", pixel_format_);
  set("dst_range", target_.range == ColourRange::full ? 1 : 0);
  set("sws_flags", SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT | SWS_FULL_CHR_H_INT);
  log.check(sws_init_context(scaler_.get(), nullptr, nullptr));
  if (is_rgb(pixel_format_)) {
    constexpr int unchanged = 1 << 16;
    const int* matrix = sws_getCoefficients(to_ffmpeg(target_.matrix));
    sws_setColorspaceDetails(scaler_.get(), matrix, source.range == ColourRange::full ? 1 : 0,
                             matrix, 1, /*brightness=*/0, unchanged, unchanged);
  }
  prepared_for_ = source;
}

}  // namespace tagflow::media::detail
