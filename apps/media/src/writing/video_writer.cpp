#include <tagflow/media/video_writer.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <exception>
#include <iostream>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <utility>

#include "ffmpeg/format_mapping.hpp"
#include "file_errors.hpp"
#include "writing/container.hpp"
#include "writing/encoder.hpp"
#include "writing/muxer.hpp"
#include "writing/output_file.hpp"

namespace tagflow::media {
namespace {

void check_format(const VideoFormat& format) {
  const auto [frames, seconds] = format.frame_rate;
  const auto [across, down] = format.pixel_aspect;
  if (std::min({format.width, format.height, frames, seconds, across, down}) < 1) {
    throw std::runtime_error(
        fmt::format("the size {}x{}, frame rate {}/{} and pixel aspect {}:{} must all be positive",
                    format.width, format.height, frames, seconds, across, down));
  }
}

void check_frame_fits(const VideoFormat& frame, const VideoFormat& video, FrameKind kind) {
  if (frame.width != video.width || frame.height != video.height) {
    throw std::runtime_error(fmt::format("a frame of {}x{} does not fit a video of {}x{}",
                                         frame.width, frame.height, video.width, video.height));
  }
  if (frame.layout != video.layout) {
    throw std::runtime_error("a frame's chroma layout differs from the video's");
  }
  if (kind == FrameKind::uncompressed && frame.range != video.range) {
    throw std::runtime_error("a frame's colour range differs from the video's");
  }
}

}  // namespace

/// The header waits for the first frame, whose kind decides the codec.
class VideoWriter::State {
 public:
  State(const std::filesystem::path& path, const std::optional<VideoFormat>& format)
      : path_(path),
        format_(format),
        container_(container_for(FrameKind::uncompressed)),
        output_(path) {
    if (container_.needs_seeking && !output_.seekable()) {
      throw std::runtime_error(fmt::format(
          "a {} file cannot go into a pipe; use .mkv or .mjpeg instead", container_.extension));
    }
  }

  State(const State&) = delete;
  State& operator=(const State&) = delete;

  ~State() {
    try {
      finish_early();
    } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): only `finish` can report.
    }
  }

  const std::filesystem::path& path() const noexcept { return path_; }
  std::uint64_t bytes_written() const noexcept { return output_.size(); }

  void write(const Frame& frame) {
    admit(frame.format(), FrameKind::uncompressed);
    append(encoder_->encode(frame), frame.format().periods_shown);
  }

  void write(const JpegFrame& frame) {
    admit(frame.format, FrameKind::jpeg);
    append(frame.bytes.view<std::uint8_t>(), frame.format.periods_shown);
  }

  void finish() {
    if (std::exchange(finished_, true)) {
      return;
    }
    if (muxer_ == nullptr && format_) {
      // An empty Motion-JPEG stream has no bytes, which suits standard output whatever was meant.
      const bool jpeg = container_.holds_jpeg || detail::is_standard_stream(path_);
      start(*format_, jpeg ? FrameKind::jpeg : FrameKind::uncompressed);
    }
    if (muxer_ != nullptr) {
      muxer_->finish();
    } else {
      output_.erase_old_contents();
    }
    output_.close();
  }

  /// With no frame written, the file stays as it was found.
  void finish_early() {
    finished_ = finished_ || muxer_ == nullptr;
    finish();
  }

  Position checkpoint() const {
    if (muxer_ == nullptr || !format_) {
      output_.mark();  // Refuses a pipe.
      return {};
    }
    return {muxer_->mark(), *format_, frame_kind(), muxer_->timeline()};
  }

  void resume(const Position& position) {
    if (muxer_ != nullptr || finished_) {
      throw std::runtime_error("it can be resumed only before its first frame");
    }
    if (position.end.bytes == 0) {
      return;
    }
    // If this fails, nothing may add a trailer.
    finished_ = true;
    check_format(position.format);
    output_.begin_rehearsal();
    start(position.format, position.kind);
    muxer_->resume(position.end, position.timeline);
    finished_ = false;
  }

 private:
  FrameKind frame_kind() const noexcept {
    return encoder_ == nullptr ? FrameKind::jpeg : FrameKind::uncompressed;
  }

  const detail::Container& container_for(FrameKind kind) const {
    return detail::choose_container(path_, kind);
  }

  /// Starts the stream if this frame is the first. Throws unless the frame belongs in it.
  void admit(const VideoFormat& frame, FrameKind kind) {
    if (finished_) {
      throw std::runtime_error("it has been finished, and takes no more frames");
    }
    if (muxer_ != nullptr && kind != frame_kind()) {
      throw std::runtime_error("uncompressed frames and JPEG frames cannot be mixed in one video");
    }
    const VideoFormat video = format_.value_or(frame);
    check_frame_fits(frame, video, kind);
    if (muxer_ == nullptr) {
      check_format(video);
      start(video, kind);
    }
  }

  void append(std::span<const std::uint8_t> bytes, Rational periods_shown) {
    if (!muxer_->write(bytes, periods_shown) && !std::exchange(has_told_of_loss_, true)) {
      std::cerr << fmt::format(
          "tagflow: frames come faster than the fixed rate of \"{}\", so some are left out; "
          "a .mkv keeps them all\n",
          path_.string());
    }
  }

  void start(VideoFormat format, FrameKind kind) {
    const detail::Container& container = container_for(kind);
    std::unique_ptr<detail::Encoder> encoder;
    detail::Owned<AVCodecParameters> parameters;
    if (kind == FrameKind::uncompressed) {
      encoder = std::make_unique<detail::Encoder>(container.codec, format);
      parameters = encoder->parameters();
    } else {
      parameters = detail::describe_stream(detail::as_jpeg(format), AV_CODEC_ID_MJPEG);
    }
    output_.erase_old_contents();
    muxer_ = std::make_unique<detail::Muxer>(output_, container, *parameters, format.frame_rate);
    encoder_ = std::move(encoder);
    format_ = format;
  }

  std::filesystem::path path_;
  std::optional<VideoFormat> format_;
  /// The container for uncompressed frames. Found before the file is opened, so a wrong name harms
  /// nothing.
  const detail::Container& container_;
  detail::OutputFile output_;
  /// Null unless the frames are uncompressed.
  std::unique_ptr<detail::Encoder> encoder_;
  std::unique_ptr<detail::Muxer> muxer_;
  bool finished_ = false;
  bool has_told_of_loss_ = false;
};

void check_writable_video_name(const std::filesystem::path& path, FrameKind kind) {
  detail::while_writing(path, [&] { detail::choose_container(path, kind); });
}

VideoWriter::VideoWriter(const std::filesystem::path& path, const VideoFormat& format) {
  detail::while_writing(path, [&] {
    check_format(format);
    state_ = std::make_unique<State>(path, format);
  });
}

VideoWriter::VideoWriter(const std::filesystem::path& path) {
  detail::while_writing(path, [&] { state_ = std::make_unique<State>(path, std::nullopt); });
}

VideoWriter::VideoWriter(VideoWriter&& other) noexcept = default;
VideoWriter& VideoWriter::operator=(VideoWriter&& other) noexcept = default;
VideoWriter::~VideoWriter() = default;

void VideoWriter::write(const Frame& frame) {
  detail::while_writing(state_->path(), [&] { state_->write(frame); });
}

void VideoWriter::write(const JpegFrame& frame) {
  detail::while_writing(state_->path(), [&] { state_->write(frame); });
}

void VideoWriter::finish() {
  detail::while_writing(state_->path(), [&] { state_->finish(); });
}

void VideoWriter::finish(Firing& firing) {
  if (firing.stop_token().stop_requested()) {
    detail::while_writing(state_->path(), [&] { state_->finish_early(); });
  }
  finish();
}

std::uint64_t VideoWriter::bytes_written() const noexcept {
  return state_->bytes_written();
}

VideoWriter::Position VideoWriter::checkpoint() const {
  return detail::while_writing(state_->path(), [&] { return state_->checkpoint(); });
}

void VideoWriter::resume(const Position& position) {
  detail::while_writing(state_->path(), [&] { state_->resume(position); });
}

}  // namespace tagflow::media
