#pragma once

#include <tagflow/graph/file_position.hpp>
#include <tagflow/graph/firing.hpp>
#include <tagflow/media/frame.hpp>
#include <tagflow/media/jpeg_frame.hpp>
#include <tagflow/media/video_format.hpp>

#include <cstdint>
#include <filesystem>
#include <memory>
#include <vector>

namespace tagflow::media {

/// What a VideoWriter is given: each Frame as it is, or each already compressed to a JpegFrame.
enum class FrameKind : std::uint8_t { uncompressed, jpeg };

/// Throws unless `path` names a container for frames of this kind. Touches no file.
void check_writable_video_name(const std::filesystem::path& path, FrameKind kind);

namespace detail {

/// What a muxer needs in order to go on. Times are in thousandths of a period.
struct Timeline {
  /// When the last frame ends.
  std::int64_t end = 0;
  /// The periods that frames have taken, in a container that has just one frame in each.
  std::int64_t periods_taken = 0;
  /// In bytes, if the container has an index, which is made again from them.
  std::vector<std::uint32_t> packet_sizes{};
  /// If the container has timestamps. The packets after these last for one period each.
  std::vector<std::uint32_t> packet_durations{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(end, periods_taken, packet_sizes, packet_durations);
  }
};

struct WritePosition {
  /// Zero before the first frame, and the rest then means nothing.
  FilePosition end{};
  VideoFormat format{};
  FrameKind kind = FrameKind::uncompressed;
  Timeline timeline{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(end, format, kind, timeline);
  }
};

}  // namespace detail

/// Writes frames of one kind and one size to a video, whose container the name's extension chooses.
///
/// | Name                 | JpegFrame   | Frame            |
/// |----------------------|-------------|------------------|
/// | .avi, .mov, .mjpeg   | Motion-JPEG | Motion-JPEG      |
/// | .mkv                 | Motion-JPEG | FFV1, lossless   |
/// | .y4m                 | refused     | uncompressed     |
/// | - (standard output)  | as .mjpeg   | as .y4m          |
///
/// Each frame lasts for its own `periods_shown`: exactly in .mkv and .mov, and to the nearest
/// period in the others, which leave a frame out if it would come more than a period late.
///
/// The same frames always give the same bytes. Any thread may use it, but only one at a time. Every
/// failure is a std::runtime_error that names the file. A closed pipe is such a failure in a
/// program that ignores SIGPIPE.
class VideoWriter {
 public:
  /// What a checkpoint keeps.
  using Position = detail::WritePosition;

  /// Opens the file, whose old contents stay until the first frame or `finish`. Its frame rate,
  /// pixel aspect and other tags are those of `format`. With no frames, it becomes a valid empty
  /// video. Refuses a file that a VideoReader has open. On a FIFO, waits for a reader.
  VideoWriter(const std::filesystem::path& path, const VideoFormat& format);

  /// The same, with the format of the first frame. With no frames, the file has no bytes.
  explicit VideoWriter(const std::filesystem::path& path);

  VideoWriter(VideoWriter&& other) noexcept;
  VideoWriter& operator=(VideoWriter&& other) noexcept;

  /// If frames were written but `finish` was not called, completes the file and reports nothing.
  ~VideoWriter();

  /// Appends a frame, which must have the video's size, layout and range.
  void write(const Frame& frame);

  /// Appends a picture as it is. It must have the video's size and layout.
  void write(const JpegFrame& frame);

  /// These make a writer the function of a sink.
  void operator()(const Frame& frame) { write(frame); }
  void operator()(const JpegFrame& frame) { write(frame); }

  /// Completes and closes the file. Until this has returned, a full disk may have gone unnoticed.
  /// Nothing can be written afterwards, and a second call does nothing.
  void finish();

  /// For a sink: a run that fails or is cancelled before its first frame leaves the old contents.
  void finish(Firing& firing);

  /// The bytes handed to the system so far. After `finish`, the size of the file.
  std::uint64_t bytes_written() const noexcept;

  /// The place after the last frame. Call it before `finish`. Throws for a pipe.
  Position checkpoint() const;

  /// Call it before the first frame. Cuts off what was written after `position`, an index too, and
  /// never touches a frame before it. Throws, and changes nothing, if the file is another.
  void resume(const Position& position);

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace tagflow::media
