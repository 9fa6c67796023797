#pragma once

#include <tagflow/media/video_format.hpp>

#include "ffmpeg/objects.hpp"

namespace tagflow::media::detail {

/// Makes a picture of `format` whose samples are unspecified.
Owned<AVFrame> allocate_picture(const VideoFormat& format);

/// Brings pictures of any pixel format and range to one layout and range, with libswscale.
class PixelConverter {
 public:
  explicit PixelConverter(const VideoFormat& target) : target_(target) {}

  /// Returns `picture` itself if it needs no conversion. It must have the target's size.
  Owned<AVFrame> convert(Owned<AVFrame> picture);

 private:
  struct Source {
    AVPixelFormat pixel_format = AV_PIX_FMT_NONE;
    ColourRange range = ColourRange::limited;

    bool operator==(const Source& other) const = default;
  };

  void prepare_for(Source source);

  VideoFormat target_;
  Source prepared_for_;
  Owned<SwsContext> scaler_;
};

}  // namespace tagflow::media::detail
