#include "reading/decoding_source.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "ffmpeg/decoding.hpp"
#include "ffmpeg/format_mapping.hpp"
#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {

DecodingSource::DecodingSource(Demuxer& demuxer)
    : demuxer_(demuxer),
      decoder_(open_decoder(demuxer.parameters())),
      format_(demuxer.format()),
      converter_(format_, to_ffmpeg(format_.layout)) {}

Owned<AVFrame> DecodingSource::next_as_decoded() {
  Owned<AVFrame> picture = next_picture();
  if (picture == nullptr && failure_ != nullptr) {
    std::rethrow_exception(failure_);
  }
  return picture;
}

std::optional<Frame> DecodingSource::next_frame() {
  Owned<AVFrame> picture = next_as_decoded();
  if (picture == nullptr) {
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
  check_whole(*picture);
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
