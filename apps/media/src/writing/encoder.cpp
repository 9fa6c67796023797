#include "writing/encoder.hpp"

#include <fmt/core.h>

#include <cstddef>
#include <stdexcept>
#include <utility>

#include "ffmpeg/format_mapping.hpp"
#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {
namespace {

/// What `ffmpeg -q:v 2` asks for. Lossless codecs ignore it.
constexpr int lossy_quality = 2 * FF_QP2LAMBDA;

/// Whether the codec is one of still pictures, which knows only grey and RGB.
bool lacks_ycbcr(AVCodecID codec) {
  return codec == AV_CODEC_ID_BMP || codec == AV_CODEC_ID_PGM || codec == AV_CODEC_ID_PNG ||
         codec == AV_CODEC_ID_PPM;
}

VideoFormat nearest_coded_format(AVCodecID codec, VideoFormat format) {
  if (codec == AV_CODEC_ID_MJPEG) {
    format = as_jpeg(format);
  }
  if (lacks_ycbcr(codec)) {
    format.range = ColourRange::full;
  }
  if (codec == AV_CODEC_ID_MJPEG && format.layout == ChromaLayout::grey) {
    format.layout = ChromaLayout::yuv420;
  }
  return format;
}

AVPixelFormat coded_pixel_format(AVCodecID codec, ChromaLayout layout) {
  switch (codec) {
    case AV_CODEC_ID_BMP:
      return AV_PIX_FMT_BGR24;
    case AV_CODEC_ID_PGM:
      return AV_PIX_FMT_GRAY8;
    case AV_CODEC_ID_PNG:
      return layout == ChromaLayout::grey ? AV_PIX_FMT_GRAY8 : AV_PIX_FMT_RGB24;
    case AV_CODEC_ID_PPM:
      return AV_PIX_FMT_RGB24;
    default:
      return to_ffmpeg(layout);
  }
}

}  // namespace

Encoder::Encoder(AVCodecID codec, const VideoFormat& format)
    : Encoder(codec, format,
              coded_pixel_format(codec, nearest_coded_format(codec, format).layout)) {}

Encoder::Encoder(AVCodecID codec, const VideoFormat& format, AVPixelFormat pixel_format)
    : coded_format_(nearest_coded_format(codec, format)), converter_(coded_format_, pixel_format) {
  const AVCodec* implementation = avcodec_find_encoder(codec);
  if (implementation == nullptr) {
    throw std::runtime_error(
        fmt::format("this build of FFmpeg has no encoder for {}", avcodec_get_name(codec)));
  }
  const LogCapture log;
  encoder_ = own(avcodec_alloc_context3(implementation));
  log.check(
      avcodec_parameters_to_context(encoder_.get(), describe_stream(coded_format_, codec).get()));
  encoder_->pix_fmt = pixel_format;
  encoder_->time_base = av_inv_q(to_ffmpeg(format.frame_rate));
  encoder_->gop_size = 1;
  encoder_->thread_count = 1;
  encoder_->flags |= AV_CODEC_FLAG_BITEXACT | AV_CODEC_FLAG_QSCALE;
  encoder_->global_quality = lossy_quality;
  log.check(avcodec_open2(encoder_.get(), implementation, nullptr));
}

Owned<AVCodecParameters> Encoder::parameters() const {
  const LogCapture log;
  Owned<AVCodecParameters> parameters = own(avcodec_parameters_alloc());
  log.check(avcodec_parameters_from_context(parameters.get(), encoder_.get()));
  return parameters;
}

std::span<const std::uint8_t> Encoder::encode(const Frame& frame) {
  const bool is_jpeg = encoder_->codec_id == AV_CODEC_ID_MJPEG;
  return encode(copy_to_picture(is_jpeg ? to_bt601(frame) : frame, coded_format_.layout));
}

std::span<const std::uint8_t> Encoder::encode(Owned<AVFrame> picture) {
  const LogCapture log;
  picture = converter_.convert(std::move(picture));
  picture->pts = frames_encoded_++;
  picture->sample_aspect_ratio = encoder_->sample_aspect_ratio;
  picture->quality = lossy_quality;
  log.check(avcodec_send_frame(encoder_.get(), picture.get()));
  log.check(avcodec_receive_packet(encoder_.get(), packet_.get()));
  return {packet_->data, static_cast<std::size_t>(packet_->size)};
}

}  // namespace tagflow::media::detail
