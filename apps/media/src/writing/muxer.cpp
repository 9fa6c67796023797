#include "writing/muxer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstddef>
#include <limits>
#include <new>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "ffmpeg/format_mapping.hpp"

namespace tagflow::media::detail {
namespace {

/// A smaller packet is cheaper to copy behind its header than to write with a call of its own.
constexpr std::size_t smallest_direct_write = std::size_t{32} << 10;

/// The unit of a Timeline.
constexpr std::uint32_t one_period = 1000;

std::uint32_t duration_of(Rational periods) {
  if (periods.numerator < 1 || periods.denominator < 1) {
    throw std::runtime_error(fmt::format("a frame cannot be shown for {}/{} periods",
                                         periods.numerator, periods.denominator));
  }
  const std::int64_t duration = av_rescale(periods.numerator, one_period, periods.denominator);
  return static_cast<std::uint32_t>(
      std::clamp<std::int64_t>(duration, 1, std::numeric_limits<std::uint32_t>::max()));
}

/// FFmpeg writes no cluster in a Matroska file of no frames, and then cannot read it. This one
/// holds only a timestamp of zero.
constexpr std::array<std::uint8_t, 8> empty_cluster{0x1F, 0x43, 0xB6, 0x75, 0x83, 0xE7, 0x81, 0x00};

}  // namespace

Muxer::Muxer(OutputFile& output, const Container& container, const AVCodecParameters& parameters,
             Rational frame_rate)
    : output_(output),
      frame_duration_(av_inv_q(to_ffmpeg(frame_rate))),
      has_index_(container.has_index),
      pacing_(container.pacing) {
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

bool Muxer::write(std::span<const std::uint8_t> bytes, Rational periods_shown) {
  if (bytes.empty() || !std::in_range<int>(bytes.size())) {
    throw std::runtime_error(fmt::format("a frame cannot have {} bytes", bytes.size()));
  }
  const std::uint32_t duration = duration_of(periods_shown);
  if (pacing_ != Pacing::timestamps) {
    return write_in_whole_periods(bytes, duration);
  }
  write_with_timestamp(bytes, duration);
  return true;
}

void Muxer::write_with_timestamp(std::span<const std::uint8_t> bytes, std::uint32_t duration) {
  const AVRational tick = stream_->time_base;
  const std::int64_t end =
      av_rescale(timeline_.end + duration, std::int64_t{frame_duration_.num} * tick.den,
                 std::int64_t{frame_duration_.den} * tick.num * one_period);
  // No two frames may have the same timestamp.
  write_packet(bytes, std::max<std::int64_t>(end - next_tick_, 1));
  timeline_.end += duration;
  if (duration != one_period) {
    timeline_.packet_durations.resize(timeline_.packet_sizes.size(), one_period);
    timeline_.packet_durations.back() = duration;
  }
}

bool Muxer::write_in_whole_periods(std::span<const std::uint8_t> bytes, std::uint32_t duration) {
  const std::int64_t delay = (timeline_.periods_taken * one_period) - timeline_.end;
  const std::int64_t nearest = (duration - delay + (one_period / 2)) / one_period;
  timeline_.end += duration;
  // A little delay is better than a loss, or a camera's jitter would cost frames.
  const std::int64_t periods = std::max<std::int64_t>(nearest, delay <= one_period ? 1 : 0);
  if (periods == 0) {
    return false;
  }
  fill_taken_periods();
  const std::int64_t copies = pacing_ == Pacing::repeats ? periods : 1;
  for (std::int64_t copy = 0; copy < copies; ++copy) {
    write_packet(bytes, ticks_a_period());
  }
  timeline_.periods_taken += periods;
  return true;
}

void Muxer::fill_taken_periods() {
  while (pacing_ == Pacing::empty_packets && packets_written_ < timeline_.periods_taken) {
    write_packet({}, ticks_a_period());
  }
}

std::int64_t Muxer::ticks_a_period() const noexcept {
  return std::max<std::int64_t>(av_rescale_q(1, frame_duration_, stream_->time_base), 1);
}

void Muxer::write_packet(std::span<const std::uint8_t> bytes, std::int64_t ticks) {
  // av_write_frame neither changes nor keeps these bytes, so it makes no copy of them.
  packet_->data = const_cast<std::uint8_t*>(bytes.data());
  packet_->size = static_cast<int>(bytes.size());
  packet_->flags = bytes.empty() ? 0 : AV_PKT_FLAG_KEY;
  packet_->pts = next_tick_;
  packet_->dts = next_tick_;
  packet_->duration = ticks;

  const LogCapture log;
  output_.io().direct = bytes.size() >= smallest_direct_write ? 1 : 0;
  const int status = av_write_frame(container_.get(), packet_.get());
  output_.io().direct = 0;
  check(status, log);
  if (is_matroska()) {
    // Ends the cluster, which would otherwise hold the frame back from a checkpoint.
    check(av_write_frame(container_.get(), nullptr), log);
  }
  ++packets_written_;
  next_tick_ += ticks;
  if (has_index_) {
    timeline_.packet_sizes.push_back(static_cast<std::uint32_t>(bytes.size()));
  }
}

void Muxer::finish() {
  fill_taken_periods();
  const LogCapture log;
  if (packets_written_ == 0 && is_matroska()) {
    avio_write(&output_.io(), empty_cluster.data(), empty_cluster.size());
  }
  check(av_write_trailer(container_.get()), log);
}

FilePosition Muxer::mark() const {
  const std::vector<std::uint32_t>& sizes = timeline_.packet_sizes;
  return sizes.empty() ? output_.mark() : output_.mark(sizes.back());
}

void Muxer::resume(const FilePosition& end, const Timeline& timeline) {
  output_.rehearse_frames();
  if (timeline.packet_sizes.empty()) {
    output_.rewind(end);
  } else {
    rehearse(timeline);
    output_.rewind(end, timeline.packet_sizes.back());
  }
  timeline_ = timeline;
}

void Muxer::rehearse(const Timeline& timeline) {
  // An index depends on the sizes and times of the packets, and not on what they hold.
  const std::vector<std::uint8_t> blank(std::ranges::max(timeline.packet_sizes));
  const std::vector<std::uint32_t>& durations = timeline.packet_durations;
  for (std::size_t packet = 0; packet < timeline.packet_sizes.size(); ++packet) {
    const std::span bytes = std::span(blank).first(timeline.packet_sizes[packet]);
    if (pacing_ == Pacing::timestamps) {
      write_with_timestamp(bytes, packet < durations.size() ? durations[packet] : one_period);
    } else {
      write_packet(bytes, ticks_a_period());
    }
  }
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
