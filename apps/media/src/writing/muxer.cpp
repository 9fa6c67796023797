#include "writing/muxer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <new>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "ffmpeg/format_mapping.hpp"

namespace tagflow::media::detail {
namespace {

/// A smaller packet is cheaper to copy behind its header than to write with a call of its own.
constexpr std::size_t smallest_direct_write = std::size_t{32} << 10;

/// FFmpeg writes no cluster in a Matroska file of no frames, and then cannot read it. This one
/// holds only a timestamp of zero.
constexpr std::array<std::uint8_t, 8> empty_cluster{0x1F, 0x43, 0xB6, 0x75, 0x83, 0xE7, 0x81, 0x00};

}  // namespace

Muxer::Muxer(OutputFile& output, const Container& container, const AVCodecParameters& parameters,
             Rational frame_rate)
    : output_(output),
      frame_duration_(av_inv_q(to_ffmpeg(frame_rate))),
      has_index_(container.has_index) {
  const LogCapture log;
  AVFormatContext* allocated = nullptr;
  log.check(avformat_alloc_output_context2(&allocated, nullptr, container.muxer, nullptr));
  container_ = own(allocated);
  container_->pb = &output.io();
  container_->flags |= AVFMT_FLAG_BITEXACT;  // No version strings, dates or random identifiers.

  stream_ = avformat_new_stream(container_.get(), nullptr);
  if (stream_ == nullptr) {
    throw std::bad_alloc();
  }
  log.check(avcodec_parameters_copy(stream_->codecpar, &parameters));
  stream_->time_base = frame_duration_;  // Only a wish: the header may settle on another.
  stream_->avg_frame_rate = to_ffmpeg(frame_rate);
  stream_->sample_aspect_ratio = parameters.sample_aspect_ratio;
  check(avformat_write_header(container_.get(), nullptr), log);
}

void Muxer::write(std::span<const std::uint8_t> bytes) {
  if (bytes.empty() || !std::in_range<int>(bytes.size())) {
    throw std::runtime_error(fmt::format("a frame cannot have {} bytes", bytes.size()));
  }
  // av_write_frame neither changes nor keeps these bytes, so it makes no copy of them.
  packet_->data = const_cast<std::uint8_t*>(bytes.data());
  packet_->size = static_cast<int>(bytes.size());
  packet_->flags = AV_PKT_FLAG_KEY;
  packet_->pts = frames_written_;
  packet_->dts = frames_written_;
  packet_->duration = 1;
  av_packet_rescale_ts(packet_.get(), frame_duration_, stream_->time_base);

  const LogCapture log;
  output_.io().direct = bytes.size() >= smallest_direct_write ? 1 : 0;
  const int status = av_write_frame(container_.get(), packet_.get());
  output_.io().direct = 0;
  check(status, log);
  if (is_matroska()) {
    // Ends the cluster, which would otherwise hold the frame back from a checkpoint.
    check(av_write_frame(container_.get(), nullptr), log);
  }
  ++frames_written_;
  if (has_index_) {
    frame_sizes_.push_back(static_cast<std::uint32_t>(bytes.size()));
  }
}

void Muxer::finish() {
  const LogCapture log;
  if (frames_written_ == 0 && is_matroska()) {
    avio_write(&output_.io(), empty_cluster.data(), empty_cluster.size());
  }
  check(av_write_trailer(container_.get()), log);
}

FilePosition Muxer::mark() const {
  return frame_sizes_.empty() ? output_.mark() : output_.mark(frame_sizes_.back());
}

void Muxer::resume(const FilePosition& end, std::span<const std::uint32_t> frame_sizes) {
  output_.rehearse_frames();
  if (frame_sizes.empty()) {
    output_.rewind(end);
    return;
  }
  // An index depends on the sizes of the packets, and not on what they hold.
  const std::vector<std::uint8_t> blank(std::ranges::max(frame_sizes));
  for (const std::uint32_t size : frame_sizes) {
    write(std::span(blank).first(size));
  }
  output_.rewind(end, frame_sizes.back());
}

bool Muxer::is_matroska() const noexcept {
  return std::string_view(container_->oformat->name) == "matroska";
}

void Muxer::check(int status, const LogCapture& log) const {
  // A failed write comes first, since whatever the muxer has to say follows from it.
  output_.check();
  log.check(status);
}

}  // namespace tagflow::media::detail
