#include "reading/demuxer.hpp"

extern "C" {
#include <libavutil/avstring.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
}
#include <fmt/core.h>

#include <array>
#include <cstddef>
#include <stdexcept>
#include <string_view>
#include <utility>

#include "ffmpeg/format_mapping.hpp"
#include "ffmpeg/log_capture.hpp"

namespace tagflow::media::detail {
namespace {

/// For the pictures that FFmpeg's probes miss: arithmetic JPEG, and PNM with no line break after
/// its signature. Null for anything else.
const AVInputFormat* picture_kind_for(std::string_view start) {
  constexpr std::array pnm_kinds{"pbm_pipe", "pgm_pipe", "ppm_pipe"};
  if (start == "\xFF\xD8\xFF") {
    return av_find_input_format("jpeg_pipe");
  }
  const bool is_pnm =
      start[0] == 'P' && start[1] >= '1' && start[1] <= '6' && av_isspace(start[2]) != 0;
  return is_pnm ? av_find_input_format(pnm_kinds[static_cast<std::size_t>(start[1] - '1') % 3])
                : nullptr;
}

/// Goes by content alone. Given a name, FFmpeg would expand patterns and play text files as video.
const AVInputFormat* recognise(InputFile& input) {
  const LogCapture log;
  const AVInputFormat* kind = nullptr;
  if (av_probe_input_buffer2(&input.io(), &kind, "", nullptr, 0, 0) >= 0) {
    return kind;
  }
  input.check();
  std::array<char, 3> start{};
  avio_read(&input.io(), reinterpret_cast<unsigned char*>(start.data()), start.size());
  kind = picture_kind_for({start.data(), start.size()});
  if (kind != nullptr && avio_seek(&input.io(), 0, SEEK_SET) == 0) {
    return kind;
  }
  throw std::runtime_error(input.io().bytes_read == 0
                               ? "it is empty"
                               : "it is not in any known video or picture format");
}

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

Demuxer::Demuxer(InputFile& input, bool is_named_as_picture) : input_(input) {
  open_container();
  // A Y4M header says everything, and looking further would buffer whole frames. A picture would be
  // decoded twice.
  if (!is_y4m() && !(holds_pictures() && is_named_as_picture)) {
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
}

bool Demuxer::is_y4m() const noexcept {
  return std::string_view(container_->iformat->name) == "yuv4mpegpipe";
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
  return !is_picture_ && read_own_packet() ? packet_.get() : nullptr;
}

void Demuxer::shorten_packets() {
  // The Y4M demuxer takes a frame's length from this field. Were it to stop doing so, packets would
  // be whole again, and nothing would be left for `read_rest`.
  const int picture_size = av_image_get_buffer_size(static_cast<AVPixelFormat>(parameters().format),
                                                    format_.width, format_.height, 1);
  container_->packet_size -= static_cast<unsigned>(picture_size - 1);
}

void Demuxer::read_rest(std::span<std::uint8_t> bytes) {
  const auto size = static_cast<int>(bytes.size());
  if (size > 0 && avio_read(&input_.io(), bytes.data(), size) != size) {
    input_.check();
    throw_cut_short();
  }
}

void Demuxer::open_container() {
  const AVInputFormat* kind = recognise(input_);
  const LogCapture log;
  Owned<AVFormatContext> unopened = own(avformat_alloc_context());
  unopened->pb = &input_.io();
  // No protocol has this name, so a playlist cannot open the files or addresses that it lists.
  log.check(av_opt_set(unopened.get(), "protocol_whitelist", "none", 0));

  AVFormatContext* container = unopened.release();  // The next call frees it if it fails.
  const int status = avformat_open_input(&container, "input", kind, nullptr);
  container_.reset(container);
  if (status < 0) {
    input_.check();
    const std::string cause = log.explain(status);
    if (cause.find("not on whitelist") != std::string::npos) {
      throw std::runtime_error("it refers to other files, which are not opened; name a video file");
    }
    throw std::runtime_error(fmt::format("it cannot be opened as {} ({})", kind->name, cause));
  }
}

void Demuxer::examine_streams() {
  const LogCapture log(container_.get());
  log.check(avformat_find_stream_info(container_.get(), nullptr));
  damage_ = log.first_error();
}

void Demuxer::choose_stream() {
  for (AVStream* stream : std::span(container_->streams, container_->nb_streams)) {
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
  const std::string_view name = container_->iformat->name;
  return name.ends_with("_pipe") || name == "mjpeg" || name == "gif";
}

bool Demuxer::read_ahead() {
  if (!read_own_packet()) {
    return false;
  }
  ahead_.push_back(std::exchange(packet_, own(av_packet_alloc())));
  return true;
}

VideoFormat Demuxer::format_for(const AVCodecParameters& coded) const {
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
  if (is_y4m()) {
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
  const std::int64_t start = input_.position();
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
  // The Y4M demuxer drops a part of a frame without a word.
  if (is_y4m() && input_.position() != start) {
    throw_cut_short();
  }
  return false;
}

void Demuxer::throw_cut_short() const {
  throw std::runtime_error(
      fmt::format("it is cut short in mid-frame, at byte {}", input_.position()));
}

}  // namespace tagflow::media::detail
