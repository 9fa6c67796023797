#pragma once

#include <tagflow/media/rational.hpp>

#include <cstdint>
#include <optional>
#include <vector>

#include "ffmpeg/objects.hpp"

namespace tagflow::media::detail {

/// `claimed`, or a higher rate if the frames at these `timestamps` often come faster. The header of
/// a variable rate may hold its mean, which has no period for each frame of a busy stretch.
Rational rate_with_room_for(std::vector<std::int64_t> timestamps, AVRational time_base,
                            Rational claimed);

/// Turns a stream's timestamps into `VideoFormat::periods_shown`. Rounding in the container makes
/// no constant rate variable, and no error adds up.
///
/// It remembers only the first frame that it is shown, so a reader that resumes may skip any other.
class FrameTimer {
 public:
  FrameTimer(const AVFormatContext& container, const AVStream& stream, Rational frame_rate);

  /// `picture` must have a timestamp. `next` is null after the last frame.
  Rational periods_shown(const AVFrame& picture, const AVFrame* next);

 private:
  double end_of_last(const AVFrame& picture) const;

  // Times are in seconds.
  double tick_;
  double period_;
  /// A longer gap is a jump of the clock, and no pause.
  double longest_pause_;
  /// If the container tells it and the last packet does not.
  std::optional<double> container_end_;
  bool is_only_stream_;
  std::optional<double> origin_;
};

}  // namespace tagflow::media::detail
