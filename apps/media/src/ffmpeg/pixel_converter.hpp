#pragma once

#include <tagflow/media/frame.hpp>
#include <tagflow/media/video_format.hpp>

#include "ffmpeg/objects.hpp"

namespace tagflow::media::detail {

/// Makes a picture of the size and range of `format`, whose samples are unspecified.
Owned<AVFrame> allocate_picture(const VideoFormat& format, AVPixelFormat pixel_format);

/// Copies `frame`, because FFmpeg may read past a row's end. `layout` is the frame's, unless the
/// frame is grey.
Owned<AVFrame> copy_to_picture(const Frame& frame, ChromaLayout layout);

/// Brings pictures of any pixel format and range to one pixel format and range, with libswscale.
class PixelConverter {
 public:
  /// RGB is made by the matrix of `target`.
  PixelConverter(const VideoFormat& target, AVPixelFormat pixel_format)
      : target_(target), pixel_format_(pixel_format) {}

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
  AVPixelFormat pixel_format_;
  Source prepared_for_;
  Owned<SwsContext> scaler_;
};

}  // namespace tagflow::media::detail
