#include "reading/open_video.hpp"

#include <tagflow/graph/error.hpp>

#include <span>
#include <stdexcept>
#include <utility>

#include "reading/decoding_source.hpp"
#include "reading/jpeg_picture.hpp"
#include "reading/raw_source.hpp"

namespace tagflow::media::detail {
namespace {

Frame decode_picture(Demuxer& demuxer) {
  const std::span file = demuxer.picture_file();
  if (demuxer.parameters().codec_id == AV_CODEC_ID_MJPEG && suits_libjpeg(file)) {
    return decode_jpeg(file);
  }
  DecodingSource source(demuxer);
  std::optional<Frame> picture = source.next_frame();
  if (!picture) {
    throw std::runtime_error("it is cut short before its pixels");
  }
  // Damage may be told only after the frame.
  source.next_frame();
  return std::move(*picture);
}

}  // namespace

OpenVideo::OpenVideo(FileDescriptor file, const std::filesystem::path& path,
                     const ReadOptions& options, const std::stop_token& stop)
    : input_(std::move(file), stop),
      demuxer_(input_, path, options),
      format_(upright(demuxer_.format(), demuxer_.orientation())) {
  if (demuxer_.is_picture()) {
    picture_ = decode_picture(demuxer_);
    format_ = picture_->format();
  } else if (demuxer_.is_uncompressed()) {
    source_ = std::make_unique<RawSource>(input_, demuxer_);
  } else {
    auto source = std::make_unique<DecodingSource>(demuxer_);
    format_ = upright(source->settle_format(), demuxer_.orientation());
    source_ = std::move(source);
  }
}

std::optional<Frame> OpenVideo::next_frame() {
  if (source_ == nullptr) {
    return std::exchange(picture_, std::nullopt);
  }
  std::optional<Frame> frame = source_->next_frame();
  if (!frame) {
    return std::nullopt;
  }
  return upright(std::move(*frame), demuxer_.orientation());
}

std::uint64_t OpenVideo::next_offset() const noexcept {
  return demuxer_.is_uncompressed() ? static_cast<std::uint64_t>(input_.position()) : 0;
}

bool OpenVideo::are_frames_independent() const noexcept {
  return source_ != nullptr && source_->are_frames_independent();
}

void OpenVideo::skip_to(const VideoReader::Position& position, const std::stop_token& stop) {
  if (demuxer_.is_uncompressed() && input_.size()) {
    input_.seek(static_cast<std::int64_t>(position.offset));
    return;
  }
  // A seek by time would not always find the very frame.
  for (std::uint64_t frame = 0; frame < position.frames; ++frame) {
    if (stop.stop_requested()) {
      throw CancelledError();
    }
    // The first may hold tables for all, and the next may build on the last.
    const bool must_decode =
        !position.are_frames_independent || frame == 0 || frame + 1 == position.frames;
    const bool is_there = must_decode ? next_frame().has_value() : source_->skip_frame();
    if (!is_there) {
      throw std::runtime_error("it is shorter than at the checkpoint; delete that to start afresh");
    }
  }
}

}  // namespace tagflow::media::detail
