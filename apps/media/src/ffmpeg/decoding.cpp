#include "ffmpeg/decoding.hpp"

#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <utility>

#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {

Owned<AVCodecContext> open_decoder(const AVCodecParameters& parameters) {
  const AVCodec* codec = avcodec_find_decoder(parameters.codec_id);
  if (codec == nullptr) {
    throw std::runtime_error(fmt::format("this build of FFmpeg has no decoder for its codec, {}",
                                         avcodec_get_name(parameters.codec_id)));
  }
  const LogCapture log;
  Owned<AVCodecContext> decoder = own(avcodec_alloc_context3(codec));
  log.check(avcodec_parameters_to_context(decoder.get(), &parameters));
  decoder->thread_count = 1;
  decoder->max_pixels = most_pixels;
  decoder->flags |= AV_CODEC_FLAG_BITEXACT;
  // Fail on damage, rather than paint over it. The H.264 decoder marks what it has painted over,
  // and would also fail on an intact clip that was cut out of a longer one. The TIFF decoder would
  // fail on any tag that it does not know, and logs what it paints over.
  const bool is_too_strict =
      parameters.codec_id == AV_CODEC_ID_H264 || parameters.codec_id == AV_CODEC_ID_TIFF;
  decoder->err_recognition = AV_EF_CRCCHECK | (is_too_strict ? 0 : AV_EF_EXPLODE);
  log.check(avcodec_open2(decoder.get(), codec, nullptr));
  return decoder;
}

std::runtime_error damaged_frame(std::string_view cause) {
  return std::runtime_error(fmt::format("a frame is damaged ({})", cause));
}

void check_whole(const AVFrame& picture) {
  if (picture.decode_error_flags != 0 || (picture.flags & AV_FRAME_FLAG_CORRUPT) != 0) {
    throw damaged_frame("a part of it is missing");
  }
}

Frame adopt(Owned<AVFrame> picture, const VideoFormat& format) {
  const std::shared_ptr<AVFrame> owner = std::move(picture);
  std::array<Frame::PlaneStorage, 3> planes;
  for (int plane = 0; plane < format.plane_count(); ++plane) {
    const auto stride = static_cast<std::size_t>(owner->linesize[plane]);
    const auto width = static_cast<std::size_t>(format.plane_width(plane));
    const auto height = static_cast<std::size_t>(format.plane_height(plane));
    const std::span samples(owner->data[plane], (stride * (height - 1)) + width);
    planes[static_cast<std::size_t>(plane)] = {Buffer::adopt(std::as_bytes(samples), owner),
                                               stride};
  }
  return {format, planes};
}

}  // namespace tagflow::media::detail
