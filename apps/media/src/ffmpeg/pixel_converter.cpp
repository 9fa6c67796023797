#include "ffmpeg/pixel_converter.hpp"

extern "C" {
#include <libavutil/opt.h>
}

#include <cstdint>

#include "ffmpeg/format_mapping.hpp"
#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {

Owned<AVFrame> allocate_picture(const VideoFormat& format) {
  const LogCapture log;
  Owned<AVFrame> picture = own(av_frame_alloc());
  picture->width = format.width;
  picture->height = format.height;
  picture->format = to_ffmpeg(format.layout);
  picture->color_range = to_ffmpeg(format.range);
  log.check(av_frame_get_buffer(picture.get(), 0));
  return picture;
}

Owned<AVFrame> PixelConverter::convert(Owned<AVFrame> picture) {
  const auto pixel_format = static_cast<AVPixelFormat>(picture->format);
  const Source source{pixel_format, range_of(pixel_format, picture->color_range)};
  const bool bottom_up = picture->linesize[0] < 0;
  if (is_stored_as(pixel_format, target_.layout) && source.range == target_.range && !bottom_up) {
    return picture;
  }
  if (source != prepared_for_) {
    prepare_for(source);
  }
  const LogCapture log;
  Owned<AVFrame> converted = allocate_picture(target_);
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
  set("dst_format", to_ffmpeg(target_.layout));
  set("dst_range", target_.range == ColourRange::full ? 1 : 0);
  set("sws_flags", SWS_BICUBIC | SWS_ACCURATE_RND | SWS_BITEXACT);
  log.check(sws_init_context(scaler_.get(), nullptr, nullptr));
  prepared_for_ = source;
}

}  // namespace tagflow::media::detail
