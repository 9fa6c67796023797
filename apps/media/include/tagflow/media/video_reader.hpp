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
#include <string>
#include <vector>

namespace tagflow::media {

/// What becomes of a folder's picture that cannot be read, or has another size than the first.
enum class BadPictures : std::uint8_t { fail, skip };

/// What a file of raw video, such as .yuv, does not tell.
struct RawFormat {
  int width = 0;
  int height = 0;
  /// By FFmpeg's name, as `ffmpeg -pix_fmts` lists them.
  std::string pixel_format = "yuv420p";
};

struct ReadOptions {
  /// If set, the input is frames of this format, end to end, with no header.
  std::optional<RawFormat> raw{};
  /// If set, the frames have this constant rate, whatever the input tells.
  std::optional<Rational> frame_rate{};
  BadPictures bad_pictures = BadPictures::fail;
};

namespace detail {

struct ReadPosition {
  std::uint64_t frames = 0;
  /// Where the next frame lies: a byte of a Y4M or raw file, or a file of a folder. Otherwise zero.
  std::uint64_t offset = 0;
  /// Whether each frame so far was one packet that needed no other.
  bool are_frames_independent = false;
  std::vector<std::string> skipped_pictures{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(frames, offset, are_frames_independent, skipped_pictures);
  }
};

}  // namespace detail

/// Reads the frames of a video in any container and codec that FFmpeg's libraries know, those of a
/// V4L2 camera, the one frame of a picture, or the pictures of a folder. They are turned upright if
/// the file says how.
///
/// Any thread may use it, but only one at a time; it starts none of its own. Every failure is a
/// std::runtime_error that names the file.
class VideoReader {
 public:
  /// What a checkpoint keeps.
  using Position = detail::ReadPosition;

  /// Opens a local file, a folder, a FIFO or a camera, or standard input if `path` is `-`. The name
  /// is never taken for a URL or a pattern, and no other file is opened. On a pipe or a camera,
  /// waits until the format is known, and throws CancelledError if `stop` is requested first.
  explicit VideoReader(const std::filesystem::path& path, const ReadOptions& options = {},
                       const std::stop_token& stop = {});

  VideoReader(VideoReader&& other) noexcept;
  VideoReader& operator=(VideoReader&& other) noexcept;
  ~VideoReader();

  /// The format of every frame, but for its `periods_shown`. Samples keep the file's range.
  const VideoFormat& format() const noexcept;

  /// Whether the file is a still picture. A video is none even if it has just one frame.
  bool is_picture() const noexcept;

  /// Whether the frames come from a camera, which captures for as long as the reader lives.
  bool is_camera() const noexcept;

  /// Whether the file also has a sound track, which is not read.
  bool has_sound() const noexcept;

  /// The time from one frame to the next, if the input is a regular file or a folder. A camera or a
  /// pipe sets its own pace, and has none.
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

  /// A message for each picture that has been skipped, in order, those before a checkpoint too.
  std::vector<std::string> skipped_pictures() const;

  /// A digest of the file, or of a folder's names. Throws for a camera or a pipe.
  std::uint64_t identity() const;

  /// The place after the last frame that `read` has returned. Throws for a camera or a pipe.
  Position checkpoint() const;

  /// Call it before the first `read`, which goes there. Where frames depend on each other, that
  /// decodes all the earlier ones.
  void resume(Position position);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tagflow::media
