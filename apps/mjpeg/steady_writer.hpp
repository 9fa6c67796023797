#pragma once

#include <tagflow/media/jpeg_frame.hpp>
#include <tagflow/media/video_writer.hpp>

#include <cstdint>
#include <optional>
#include <utility>

namespace tagflow::mjpeg {

/// A sink that writes the last frame again for each one that was dropped, so that the video keeps
/// its length and speed.
class SteadyWriter {
 public:
  explicit SteadyWriter(media::VideoWriter& writer) : writer_(writer) {}

  void operator()(std::optional<media::JpegFrame> frame) {
    ++frames_owed_;
    if (frame) {
      last_ = std::move(frame);
    }
    for (; last_ && frames_owed_ > 0; --frames_owed_) {
      writer_.write(*last_);
      // How long a dropped frame was to be shown is not known.
      last_->format.periods_shown = {1, 1};
    }
  }

  void finish(Firing& firing) { writer_.finish(firing); }

  // Only a live run drops frames, and none is saved, so the last frame need not be kept.
  media::VideoWriter::Position checkpoint() const { return writer_.checkpoint(); }
  void resume(const media::VideoWriter::Position& position) { writer_.resume(position); }

 private:
  media::VideoWriter& writer_;
  std::optional<media::JpegFrame> last_;
  /// More than one only before the first frame, which then stands for those before it.
  std::uint64_t frames_owed_ = 0;
};

}  // namespace tagflow::mjpeg
