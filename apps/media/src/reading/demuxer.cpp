#include "reading/demuxer.hpp"

extern "C" {
#include <libavutil/avstring.h>
}
#include <fmt/core.h>
#include <tagflow/media/picture.hpp>

#include <algorithm>
#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <utility>
#include <vector>

#include "ffmpeg/format_mapping.hpp"
#include "ffmpeg/log_capture.hpp"
#include "reading/container_opening.hpp"
#include "size_limits.hpp"

namespace tagflow::media::detail {
namespace {

/// Enough to tell the usual time between frames, in memory that does not matter.
constexpr std::size_t most_packets_ahead = 32;
constexpr std::int64_t most_bytes_ahead = 8 << 20;

bool is_video(const AVStream& stream) {
  const bool cover_art = (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) != 0;
  return stream.codecpar->codec_type == AVMEDIA_TYPE_VIDEO && !cover_art;
}

Orientation orientation_of(const AVStream& stream) {
#if LIBAVFORMAT_VERSION_MAJOR >= 61
  const AVPacketSideData* side_data =
      av_packet_side_data_get(stream.codecpar->coded_side_data, stream.codecpar->nb_coded_side_data,
                              AV_PKT_DATA_DISPLAYMATRIX);
  const void* matrix = side_data == nullptr ? nullptr : side_data->data;
#else
  const void* matrix = av_stream_get_side_data(&stream, AV_PKT_DATA_DISPLAYMATRIX, nullptr);
#endif
  if (matrix == nullptr) {
    return {};
  }
  return Orientation::from_matrix(
      std::span<const std::int32_t, 9>(static_cast<const std::int32_t*>(matrix), 9));
}

std::runtime_error damage(std::string_view cause) {
  return std::runtime_error(fmt::format("it is cut short or damaged ({})", cause));
}

}  // namespace

Demuxer::Demuxer(InputFile& input, const std::filesystem::path& path, const ReadOptions& options)
    : input_(input), container_(open_container(input, path, options.raw)) {
  check_claimed_sizes();
  const bool is_named_as_picture = has_picture_name(path);
  // Where the header says everything, looking further would buffer whole frames. A picture would be
  // decoded twice.
  if (!is_uncompressed() && !(holds_pictures() && is_named_as_picture)) {
    examine_streams();
  }
  choose_stream();
  is_picture_ = holds_pictures() && read_ahead() && (is_named_as_picture || !read_ahead());
  if (!is_picture_ && (parameters().width < 1 || parameters().height < 1)) {
    throw std::runtime_error("it holds no video");
  }
  format_ = format_for(parameters());
  orientation_ = orientation_of(*stream_);
  length_ = find_length();
  if (has_timestamps() && !options.frame_rate) {
    settle_frame_rate();
    timer_.emplace(*container_, *stream_, format_.frame_rate);
  }
}

bool Demuxer::is_y4m() const noexcept {
  return is_one_of("yuv4mpegpipe");
}

bool Demuxer::is_uncompressed() const noexcept {
  return is_one_of("yuv4mpegpipe,rawvideo");
}

bool Demuxer::shows_alpha() const noexcept {
  return holds_pictures() || is_one_of("apng");
}

bool Demuxer::has_sound() const noexcept {
  return std::ranges::any_of(streams(), [](const AVStream* stream) {
    return stream->codecpar->codec_type == AVMEDIA_TYPE_AUDIO;
  });
}

std::span<const std::uint8_t> Demuxer::picture_file() const noexcept {
  return {ahead_.front()->data, static_cast<std::size_t>(ahead_.front()->size)};
}

const AVPacket* Demuxer::next_packet() {
  if (!ahead_.empty()) {
    packet_ = std::move(ahead_.front());
    ahead_.pop_front();
    return packet_.get();
  }
  if (failure_ahead_ != nullptr) {
    std::rethrow_exception(failure_ahead_);
  }
  return !is_picture_ && read_own_packet() ? packet_.get() : nullptr;
}

std::span<AVStream*> Demuxer::streams() const noexcept {
  return {container_->streams, container_->nb_streams};
}

bool Demuxer::is_one_of(const char* names) const noexcept {
  return av_match_name(container_->iformat->name, names) != 0;
}

void Demuxer::check_claimed_sizes() const {
  for (const AVStream* stream : streams()) {
    if (is_video(*stream)) {
      check_size_limits(stream->codecpar->width, stream->codecpar->height);
    }
  }
}

void Demuxer::examine_streams() {
  const LogCapture log(container_.get());
  // It decodes a few frames.
  std::vector<AVDictionary*> options(streams().size());
  for (AVDictionary*& stream_options : options) {
    av_dict_set_int(&stream_options, "max_pixels", most_pixels, 0);
  }
  const int status = avformat_find_stream_info(container_.get(), options.data());
  for (AVDictionary*& stream_options : options) {
    av_dict_free(&stream_options);
  }
  const auto has_size = [](const AVStream* stream) { return stream->codecpar->width > 0; };
  // Otherwise a damaged frame has claimed that size, and those before it are worth having.
  if (std::ranges::none_of(streams(), has_size)) {
    log.check_size();
  }
  log.check(status);
  damage_ = log.first_error();
}

void Demuxer::choose_stream() {
  for (AVStream* stream : streams()) {
    if (stream_ == nullptr && is_video(*stream)) {
      stream_ = stream;
    } else {
      stream->discard = AVDISCARD_ALL;
    }
  }
  if (stream_ == nullptr) {
    throw std::runtime_error("it holds no video");
  }
}

bool Demuxer::holds_pictures() const noexcept {
  return std::string_view(container_->iformat->name).ends_with("_pipe") || is_one_of("mjpeg,gif");
}

bool Demuxer::has_timestamps() const noexcept {
  return !is_picture_ && !is_uncompressed() && (!holds_pictures() || is_one_of("gif"));
}

void Demuxer::settle_frame_rate() {
  // A pipe may be live, and the packets of interlaced video may be fields.
  if (!input_.is_regular() || format_.interlacing != Interlacing::none) {
    return;
  }
  try {
    for (std::int64_t bytes = 0;
         ahead_.size() < most_packets_ahead && bytes < most_bytes_ahead && read_ahead();) {
      bytes += ahead_.back()->size;
    }
  } catch (const std::runtime_error&) {
    failure_ahead_ = std::current_exception();
  }
  std::vector<std::int64_t> timestamps(ahead_.size());
  std::ranges::transform(ahead_, timestamps.begin(), &AVPacket::pts);
  format_.frame_rate = rate_with_room_for(timestamps, stream_->time_base, format_.frame_rate);
}

bool Demuxer::read_ahead() {
  if (!read_own_packet()) {
    return false;
  }
  ahead_.push_back(std::exchange(packet_, own(av_packet_alloc())));
  return true;
}

VideoFormat Demuxer::format_for(const AVCodecParameters& coded) const {
  check_size_limits(coded.width, coded.height);
  VideoFormat format = nearest_format(coded);
  format.frame_rate = from_ffmpeg(av_guess_frame_rate(container_.get(), stream_, nullptr),
                                  from_ffmpeg(stream_->avg_frame_rate, format.frame_rate));
  format.pixel_aspect = from_ffmpeg(stream_->sample_aspect_ratio, format.pixel_aspect);
  // Grey JPEG and PGM use every level, but FFmpeg leaves them untagged.
  const bool untagged = coded.color_range == AVCOL_RANGE_UNSPECIFIED;
  if (untagged && format.layout == ChromaLayout::grey && !is_y4m()) {
    format.range = ColourRange::full;
  }
  return format;
}

std::optional<std::uint64_t> Demuxer::find_length() const {
  if (is_picture_) {
    return 1;
  }
  const std::optional<std::int64_t> size = input_.size();
  if (!size) {
    return std::nullopt;
  }
  if (is_uncompressed()) {
    const std::int64_t body = *size - input_.position();
    const std::int64_t frame_size = container_->packet_size;
    return body % frame_size == 0 ? std::optional<std::uint64_t>(body / frame_size) : std::nullopt;
  }
  // An AVI that was written to a pipe claims a billion frames.
  const bool believable = stream_->nb_frames > 0 && stream_->nb_frames < *size;
  return believable ? std::optional<std::uint64_t>(stream_->nb_frames) : std::nullopt;
}

bool Demuxer::read_own_packet() {
  while (read_any_packet()) {
    if (packet_->stream_index != stream_->index) {
      continue;
    }
    if ((packet_->flags & AV_PKT_FLAG_CORRUPT) != 0) {
      throw damage("a packet is incomplete");
    }
    return true;
  }
  if (!damage_.empty()) {
    throw damage(damage_);
  }
  return false;
}

bool Demuxer::read_any_packet() {
  const LogCapture log(container_.get());
  av_packet_unref(packet_.get());
  const int status = av_read_frame(container_.get(), packet_.get());
  if (damage_.empty()) {
    damage_ = log.first_error();
  }
  if (status >= 0) {
    return true;
  }
  input_.check();
  if (status != AVERROR_EOF) {
    throw damage(log.explain(status));
  }
  return false;
}

}  // namespace tagflow::media::detail
