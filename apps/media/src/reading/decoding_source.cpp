#include "reading/decoding_source.hpp"

#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <memory>
#include <span>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "ffmpeg/format_mapping.hpp"
#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {
namespace {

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

/// A frame that keeps `picture` alive and shares its planes.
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

}  // namespace

DecodingSource::DecodingSource(Demuxer& demuxer)
    : demuxer_(demuxer),
      decoder_(open_decoder(demuxer.parameters())),
      format_(demuxer.format()),
      converter_(format_, to_ffmpeg(format_.layout)) {}

std::optional<Frame> DecodingSource::next_frame() {
  Owned<AVFrame> picture = next_picture();
  if (picture == nullptr) {
    if (failure_ != nullptr) {
      std::rethrow_exception(failure_);
    }
    return std::nullopt;
  }
  if (demuxer_.is_picture()) {
    take_format_from_decoder();
  }
  if (picture->width != format_.width || picture->height != format_.height) {
    throw std::runtime_error(
        fmt::format("its frames change size from {}x{} to {}x{}; scale them to one size first",
                    format_.width, format_.height, picture->width, picture->height));
  }
  // Some containers tag the range for a codec that does not.
  if (picture->color_range == AVCOL_RANGE_UNSPECIFIED) {
    picture->color_range = to_ffmpeg(format_.range);
  }
  return adopt(converter_.convert(std::move(picture)), format_);
}

void DecodingSource::take_format_from_decoder() {
  const Owned<AVCodecParameters> decoded = own(avcodec_parameters_alloc());
  LogCapture().check(avcodec_parameters_from_context(decoded.get(), decoder_.get()));
  format_ = demuxer_.format_for(*decoded);
  converter_ = PixelConverter(format_, to_ffmpeg(format_.layout));
}

Owned<AVFrame> DecodingSource::next_picture() {
  const LogCapture log;
  Owned<AVFrame> picture = own(av_frame_alloc());
  int status = avcodec_receive_frame(decoder_.get(), picture.get());
  while (status == AVERROR(EAGAIN)) {
    feed_decoder();
    status = avcodec_receive_frame(decoder_.get(), picture.get());
  }
  if (status == AVERROR_EOF) {
    return nullptr;
  }
  if (status < 0) {
    throw damaged_frame(log.explain(status));
  }
  if (picture->decode_error_flags != 0 || (picture->flags & AV_FRAME_FLAG_CORRUPT) != 0) {
    throw damaged_frame("a part of it is missing");
  }
  return picture;
}

void DecodingSource::feed_decoder() {
  const LogCapture log;
  try {
    if (const int status = avcodec_send_packet(decoder_.get(), demuxer_.next_packet());
        status < 0) {
      throw damaged_frame(log.explain(status));
    }
    if (decoder_->codec_id == AV_CODEC_ID_TIFF && !log.first_error().empty()) {
      throw damaged_frame(log.first_error());
    }
  } catch (const std::runtime_error&) {
    failure_ = std::current_exception();
    // A null packet asks for the frames that the decoder still holds.
    avcodec_send_packet(decoder_.get(), nullptr);
  }
}

}  // namespace tagflow::media::detail
