#pragma once

#include <tagflow/media/video_format.hpp>

#include "ffmpeg/objects.hpp"

// Translates between VideoFormat and FFmpeg's descriptions of a video.

namespace tagflow::media::detail {

/// FFmpeg's older way to say "full range" is a twin of the pixel format. This undoes it.
AVPixelFormat without_range(AVPixelFormat pixel_format);

bool is_rgb(AVPixelFormat pixel_format);

AVRational to_ffmpeg(Rational ratio);
AVPixelFormat to_ffmpeg(ChromaLayout layout);
AVColorRange to_ffmpeg(ColourRange range);
AVColorSpace to_ffmpeg(ColourMatrix matrix);

/// `ratio` in lowest terms, or `fallback` if FFmpeg does not know it.
Rational from_ffmpeg(AVRational ratio, Rational fallback);

/// The range of samples with these tags. Untagged YCbCr and grey are limited, and RGB is full.
ColourRange range_of(AVPixelFormat pixel_format, AVColorRange tag);

/// Whether pictures in `pixel_format` are stored as a Frame of this layout stores them.
bool is_stored_as(AVPixelFormat pixel_format, ChromaLayout layout);

/// The format that loses least of a stream's pictures. Its frame rate is left at the default.
VideoFormat nearest_format(const AVCodecParameters& parameters);

/// With the tags that Motion-JPEG must have.
VideoFormat as_jpeg(VideoFormat format);

/// The parameters of a stream of `format` in this codec.
Owned<AVCodecParameters> describe_stream(const VideoFormat& format, AVCodecID codec);

}  // namespace tagflow::media::detail
