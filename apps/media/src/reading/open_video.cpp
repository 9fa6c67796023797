#include "reading/open_video.hpp"

#include <tagflow/media/picture.hpp>

#include <cstddef>
#include <stdexcept>
#include <utility>

#include "reading/decoding_source.hpp"
#include "reading/jpeg_picture.hpp"
#include "reading/y4m_source.hpp"

namespace tagflow::media::detail {
namespace {

Frame decode_picture(Demuxer& demuxer) {
  if (demuxer.parameters().codec_id == AV_CODEC_ID_MJPEG) {
    const AVPacket* file = demuxer.next_packet();
    return decode_jpeg({file->data, static_cast<std::size_t>(file->size)});
  }
  std::optional<Frame> picture = DecodingSource(demuxer).next_frame();
  if (!picture) {
    throw std::runtime_error("it is cut short before its pixels");
  }
  return std::move(*picture);
}

}  // namespace

OpenVideo::OpenVideo(int descriptor, const std::filesystem::path& path, const std::stop_token& stop)
    : input_(descriptor, stop),
      demuxer_(input_, has_picture_name(path)),
      format_(upright(demuxer_.format(), demuxer_.orientation())) {
  if (demuxer_.is_picture()) {
    picture_ = decode_picture(demuxer_);
    format_ = picture_->format();
  } else if (Y4mSource::can_read(demuxer_)) {
    source_ = std::make_unique<Y4mSource>(demuxer_);
  } else {
    source_ = std::make_unique<DecodingSource>(demuxer_);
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

}  // namespace tagflow::media::detail
