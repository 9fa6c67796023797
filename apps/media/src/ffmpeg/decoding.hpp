#pragma once

#include <tagflow/media/frame.hpp>

#include <stdexcept>
#include <string_view>

#include "ffmpeg/objects.hpp"

// The steps from packets to Frames that files and cameras share.

namespace tagflow::media::detail {

/// The decoder runs on the calling thread, and tells of damage.
Owned<AVCodecContext> open_decoder(const AVCodecParameters& parameters);

std::runtime_error damaged_frame(std::string_view cause);

/// Throws if the decoder has painted over a part of `picture`.
void check_whole(const AVFrame& picture);

/// A frame that keeps `picture` alive and shares its planes.
Frame adopt(Owned<AVFrame> picture, const VideoFormat& format);

}  // namespace tagflow::media::detail
