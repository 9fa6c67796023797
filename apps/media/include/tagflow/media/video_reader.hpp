#pragma once

#include <tagflow/graph/firing.hpp>
#include <tagflow/media/frame.hpp>
#include <tagflow/media/video_format.hpp>

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <optional>
#include <stop_token>

namespace tagflow::media {

/// Reads the frames of a video in any container and codec that FFmpeg's libraries know, those of a
/// V4L2 camera, or the one frame of a picture. They are turned upright if the file says how.
///
/// Any thread may use it, but only one at a time; it starts none of its own. Every failure is a
/// std::runtime_error that names the file.
class VideoReader {
 public:
  /// Opens a local file, a FIFO or a camera, or standard input if `path` is `-`. The name is never
  /// taken for a URL or a pattern, and no other file is opened. On a pipe or a camera, waits until
  /// the format is known, and throws CancelledError if `stop` is requested first.
  explicit VideoReader(const std::filesystem::path& path, const std::stop_token& stop = {});

  VideoReader(VideoReader&& other) noexcept;
  VideoReader& operator=(VideoReader&& other) noexcept;
  ~VideoReader();

  /// The format of every frame. Samples keep the range that they have in the file.
  const VideoFormat& format() const noexcept;

  /// Whether the file is a still picture. A video is none even if it has just one frame.
  bool is_picture() const noexcept;

  /// Whether the frames come from a camera, which captures for as long as the reader lives.
  bool is_camera() const noexcept;

  /// The time from one frame to the next, if the input is a regular file. A camera or a pipe sets
  /// its own pace, and has none.
  std::optional<std::chrono::nanoseconds> period() const noexcept;

  /// The number of frames, if the file's header or size tells it. Meant for showing progress: only
  /// `read` knows where the video ends.
  std::optional<std::uint64_t> length() const noexcept;

  /// Returns the next frame, or nothing at the end. A request to `stop` ends the video there, even
  /// while this call waits on a pipe or a camera. Throws where the file is cut short or damaged, or
  /// changes its frames' size, and that too ends the video. A camera's damaged frame is skipped.
  std::optional<Frame> read(const std::stop_token& stop = {});

  /// Makes a reader the function of a source, which a stop of the run interrupts.
  std::optional<Frame> operator()(Firing& firing) { return read(firing.stop_token()); }

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagflow::media
