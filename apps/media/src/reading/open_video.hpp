#pragma once

#include <tagflow/media/video_reader.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>

#include "reading/demuxer.hpp"
#include "reading/frame_source.hpp"
#include "reading/input_file.hpp"

namespace tagflow::media::detail {

/// A video or a picture, from its bytes to upright frames. Its errors do not name the file.
class OpenVideo {
 public:
  /// `path` is not opened, and only tells what to expect.
  OpenVideo(FileDescriptor file, const std::filesystem::path& path, const ReadOptions& options,
            const std::stop_token& stop);

  InputFile& input() noexcept { return input_; }
  const Demuxer& demuxer() const noexcept { return demuxer_; }
  const VideoFormat& format() const noexcept { return format_; }

  /// Returns nothing at the end. Must not be called again after that, or after it has thrown.
  std::optional<Frame> next_frame();

  // For a VideoReader::Position.
  std::uint64_t next_offset() const noexcept;
  bool are_frames_independent() const noexcept;

  /// Goes from the start to `position`. Throws if the video ends first, or `stop` is requested.
  void skip_to(const VideoReader::Position& position, const std::stop_token& stop);

 private:
  InputFile input_;
  Demuxer demuxer_;
  VideoFormat format_;
  /// A picture is decoded at once, since only that tells its format.
  std::optional<Frame> picture_;
  /// Null for a picture.
  std::unique_ptr<FrameSource> source_;
};

}  // namespace tagflow::media::detail
