#pragma once

#include <tagflow/media/video_format.hpp>

#include "mjpeg/encoder_settings.hpp"
#include "mjpeg/libjpeg_context.hpp"

namespace tagflow::mjpeg {

/// Throws std::invalid_argument unless it is from 1 to 100.
void check_quality(int quality);

/// Resets libjpeg's compressor, so that nothing is left from the picture before, and describes the
/// next one to it. The quantisation tables remain to be set. Fails as libjpeg's own functions do.
void set_parameters(jpeg_compress_struct& jpeg, const media::VideoFormat& format,
                    const EncoderSettings& settings);

}  // namespace tagflow::mjpeg
