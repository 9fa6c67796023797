#include "reading/y4m_source.hpp"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "ffmpeg/format_mapping.hpp"

namespace tagflow::media::detail {
namespace {

std::size_t plane_size(const VideoFormat& format, int plane) {
  return static_cast<std::size_t>(format.plane_width(plane)) *
         static_cast<std::size_t>(format.plane_height(plane));
}

std::size_t picture_size(const VideoFormat& format) {
  std::size_t size = 0;
  for (int plane = 0; plane < format.plane_count(); ++plane) {
    size += plane_size(format, plane);
  }
  return size;
}

/// The frame whose planes lie one after another in `picture`.
Frame slice_into_planes(const Buffer& picture, const VideoFormat& format) {
  std::array<Frame::PlaneStorage, 3> planes;
  std::size_t offset = 0;
  for (int plane = 0; plane < format.plane_count(); ++plane) {
    const std::size_t size = plane_size(format, plane);
    const auto stride = static_cast<std::size_t>(format.plane_width(plane));
    planes[static_cast<std::size_t>(plane)] = {picture.slice(offset, size), stride};
    offset += size;
  }
  return {format, planes};
}

}  // namespace

bool Y4mSource::can_read(const Demuxer& demuxer) {
  const auto pixel_format = static_cast<AVPixelFormat>(demuxer.parameters().format);
  return demuxer.is_y4m() && is_stored_as(pixel_format, demuxer.format().layout);
}

Y4mSource::Y4mSource(Demuxer& demuxer) : demuxer_(demuxer) {
  demuxer_.shorten_packets();
}

std::optional<Frame> Y4mSource::next_frame() {
  const AVPacket* packet = demuxer_.next_packet();
  if (packet == nullptr) {
    return std::nullopt;
  }
  Buffer picture(picture_size(demuxer_.format()));
  const std::span<std::uint8_t> bytes = picture.edit<std::uint8_t>();
  const std::size_t in_packet = std::min(static_cast<std::size_t>(packet->size), bytes.size());
  std::copy_n(packet->data, in_packet, bytes.begin());
  demuxer_.read_rest(bytes.subspan(in_packet));
  return slice_into_planes(picture, demuxer_.format());
}

}  // namespace tagflow::media::detail
