#include "reading/decoding_source.hpp"

#include <fmt/core.h>

#include <stdexcept>
#include <utility>

#include "ffmpeg/decoding.hpp"
#include "ffmpeg/format_mapping.hpp"
#include "ffmpeg/log_capture.hpp"
#include "ffmpeg/transparency.hpp"
#include "reading/orientation.hpp"

namespace tagflow::media::detail {
namespace {

bool is_intra_only(AVCodecID codec) {
  const AVCodecDescriptor* descriptor = avcodec_descriptor_get(codec);
  // FFV1 carries a state from frame to frame, but not into a key frame.
  return codec == AV_CODEC_ID_FFV1 ||
         (descriptor != nullptr && (descriptor->props & AV_CODEC_PROP_INTRA_ONLY) != 0);
}

/// Side data, such as a palette, lasts beyond its packet.
bool stands_alone(const AVPacket& packet) {
  return (packet.flags & AV_PKT_FLAG_KEY) != 0 && packet.side_data_elems == 0;
}

Interlacing interlacing_of(const AVFrame& picture) {
#ifdef AV_FRAME_FLAG_INTERLACED
  const bool is_interlaced = (picture.flags & AV_FRAME_FLAG_INTERLACED) != 0;
  const bool is_top_first = (picture.flags & AV_FRAME_FLAG_TOP_FIELD_FIRST) != 0;
#else
  const bool is_interlaced = picture.interlaced_frame != 0;
  const bool is_top_first = picture.top_field_first != 0;
#endif
  if (!is_interlaced) {
    return Interlacing::none;
  }
  return is_top_first ? Interlacing::top_first : Interlacing::bottom_first;
}

}  // namespace

DecodingSource::DecodingSource(Demuxer& demuxer)
    : demuxer_(demuxer),
      decoder_(open_decoder(demuxer.parameters())),
      format_(demuxer.format()),
      converter_(format_, to_ffmpeg(format_.layout)),
      are_frames_independent_(is_intra_only(decoder_->codec_id)) {}

Owned<AVFrame> DecodingSource::next_as_decoded() {
  Owned<AVFrame> picture = has_ended_ ? nullptr : next_picture();
  if (picture == nullptr && failure_ != nullptr) {
    std::rethrow_exception(failure_);
  }
  return picture;
}

std::optional<Frame> DecodingSource::next_frame() {
  Owned<AVFrame> picture = ahead_ != nullptr ? std::move(ahead_) : next_as_decoded();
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
  VideoFormat format = format_;
  format.periods_shown = periods_shown(*picture);
  const Orientation orientation = demuxer_.is_picture() ? orientation_of(*picture) : Orientation();
  if (demuxer_.shows_alpha()) {
    picture = lay_over_white(std::move(picture));
  }
  return upright(adopt(converter_.convert(std::move(picture)), format), orientation);
}

bool DecodingSource::skip_frame() {
  return std::exchange(ahead_, nullptr) != nullptr || demuxer_.next_packet() != nullptr;
}

Rational DecodingSource::periods_shown(const AVFrame& picture) {
  FrameTimer* timer = demuxer_.timer();
  if (timer == nullptr || picture.best_effort_timestamp == AV_NOPTS_VALUE) {
    return {1, 1};
  }
  // Only the next frame tells when this one ends.
  look_ahead();
  return has_ended_ ? Rational{1, 1} : timer->periods_shown(picture, ahead_.get());
}

void DecodingSource::look_ahead() {
  try {
    ahead_ = next_as_decoded();
  } catch (const std::runtime_error&) {
    failure_ = std::current_exception();
    has_ended_ = true;
  }
}

const VideoFormat& DecodingSource::settle_format() {
  look_ahead();
  if (ahead_ != nullptr && interlacing_of(*ahead_) != Interlacing::none) {
    format_.interlacing = interlacing_of(*ahead_);
  }
  return format_;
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
  int packets = 0;
  for (; status == AVERROR(EAGAIN); ++packets) {
    feed_decoder();
    status = avcodec_receive_frame(decoder_.get(), picture.get());
  }
  // Interlaced Motion-JPEG may have a packet for each field.
  are_frames_independent_ = are_frames_independent_ && packets == 1;
  if (status == AVERROR_EOF) {
    return nullptr;
  }
  if (status < 0) {
    log.check_size();
    throw damaged_frame(log.explain(status));
  }
  check_whole(*picture);
  return picture;
}

void DecodingSource::feed_decoder() {
  const LogCapture log;
  try {
    const AVPacket* packet = demuxer_.next_packet();
    are_frames_independent_ = are_frames_independent_ && packet != nullptr && stands_alone(*packet);
    if (const int status = avcodec_send_packet(decoder_.get(), packet); status < 0) {
      log.check_size();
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
