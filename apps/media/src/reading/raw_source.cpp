#include "reading/raw_source.hpp"

extern "C" {
#include <libavutil/imgutils.h>
}
#include <fmt/core.h>

#include <array>
#include <limits>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "ffmpeg/decoding.hpp"
#include "ffmpeg/format_mapping.hpp"
#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {
namespace {

std::size_t plane_size(const VideoFormat& format, int plane) {
  return static_cast<std::size_t>(format.plane_width(plane)) *
         static_cast<std::size_t>(format.plane_height(plane));
}

std::size_t stored_size(const VideoFormat& format, AVPixelFormat pixel_format) {
  const LogCapture log;
  const int size = av_image_get_buffer_size(pixel_format, format.width, format.height, 1);
  log.check(size);
  return static_cast<std::size_t>(size);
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

RawSource::RawSource(InputFile& input, const Demuxer& demuxer)
    : input_(input),
      is_y4m_(demuxer.is_y4m()),
      format_(demuxer.format()),
      pixel_format_(static_cast<AVPixelFormat>(demuxer.parameters().format)),
      frame_size_(stored_size(format_, pixel_format_)),
      converter_(format_, to_ffmpeg(format_.layout)) {}

std::optional<Frame> RawSource::next_frame() {
  if (is_y4m_ && !pass_y4m_marker()) {
    return std::nullopt;
  }
  const std::optional<Buffer> samples = read_samples();
  if (!samples) {
    return std::nullopt;
  }
  return is_stored_as(pixel_format_, format_.layout) ? slice_into_planes(*samples, format_)
                                                     : converted(*samples);
}

bool RawSource::pass_y4m_marker() {
  constexpr std::string_view marker = "FRAME";
  const std::int64_t start = input_.position();
  const std::string line = input_.read_line();
  // A line break at the very end hides no loss.
  if (line.empty() || (line == "\n" && input_.read_line().empty())) {
    return false;
  }
  if (!line.starts_with(marker) && !marker.starts_with(line)) {
    throw std::runtime_error(fmt::format("it is damaged: no frame starts at byte {}", start));
  }
  if (!line.ends_with('\n')) {
    throw_cut_short(input_.position());
  }
  return true;
}

std::optional<Buffer> RawSource::read_samples() {
  const std::int64_t start = input_.position();
  // A header's word alone is no reason to take the memory for a frame.
  std::int64_t end = input_.present_size().value_or(std::numeric_limits<std::int64_t>::max());
  if (std::cmp_greater_equal(end - start, frame_size_)) {
    Buffer samples(frame_size_);
    const auto size = static_cast<int>(frame_size_);
    if (avio_read(&input_.io(), samples.edit<std::uint8_t>().data(), size) == size) {
      return samples;
    }
    input_.check();
    end = input_.position();
  }
  if (is_y4m_ || end != start) {
    throw_cut_short(end);
  }
  return std::nullopt;
}

Frame RawSource::converted(const Buffer& samples) {
  // libswscale may read past the end of a row, so it gets rows with padding.
  Owned<AVFrame> picture = allocate_picture(format_, pixel_format_);
  std::array<std::uint8_t*, 4> planes{};
  std::array<int, 4> strides{};
  av_image_fill_arrays(planes.data(), strides.data(), samples.view<std::uint8_t>().data(),
                       pixel_format_, format_.width, format_.height, 1);
  std::array<const std::uint8_t*, 4> sources{planes[0], planes[1], planes[2], planes[3]};
  av_image_copy(picture->data, picture->linesize, sources.data(), strides.data(), pixel_format_,
                format_.width, format_.height);
  return adopt(converter_.convert(std::move(picture)), format_);
}

void RawSource::throw_cut_short(std::int64_t end) const {
  throw std::runtime_error(fmt::format("it is cut short in mid-frame, at byte {}{}", end,
                                       is_y4m_ ? "" : ", or --size or --pixel-format is wrong"));
}

}  // namespace tagflow::media::detail
