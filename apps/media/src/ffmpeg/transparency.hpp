#pragma once

#include "ffmpeg/objects.hpp"

namespace tagflow::media::detail {

/// What `picture` shows on a white page. It comes back as it is if nothing shines through.
Owned<AVFrame> lay_over_white(Owned<AVFrame> picture);

}  // namespace tagflow::media::detail
