#include "reading/frame_timing.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <numeric>
#include <string_view>

namespace tagflow::media::detail {
namespace {

constexpr int steps_a_period = 1000;

double frames_a_second(Rational rate) {
  return static_cast<double>(rate.numerator) / rate.denominator;
}

std::int64_t ticks_in(const AVFrame& picture) {
#if LIBAVUTIL_VERSION_MAJOR >= 58
  return picture.duration;
#else
  return picture.pkt_duration;
#endif
}

/// Matroska gives all packets one duration, however long they last.
std::optional<double> end_told_by(const AVFormatContext& container) {
  const bool tells_it = std::string_view(container.iformat->name).starts_with("matroska") &&
                        container.duration_estimation_method == AVFMT_DURATION_FROM_STREAM &&
                        container.duration > 0;
  return tells_it ? std::optional(static_cast<double>(container.duration) / AV_TIME_BASE)
                  : std::nullopt;
}

}  // namespace

Rational rate_with_room_for(std::vector<std::int64_t> timestamps, AVRational time_base,
                            Rational claimed) {
  constexpr double highest_rate = 240;
  std::ranges::sort(timestamps);
  if (timestamps.size() < 2 || timestamps.front() == AV_NOPTS_VALUE) {
    return claimed;
  }
  std::vector<double> gaps;
  for (std::size_t next = 1; next < timestamps.size(); ++next) {
    gaps.push_back(static_cast<double>(timestamps[next]) -
                   static_cast<double>(timestamps[next - 1]));
  }
  std::ranges::sort(gaps);
  const double short_gap = gaps[gaps.size() / 4];
  std::erase_if(gaps, [=](double gap) { return std::abs(gap - short_gap) > short_gap / 10; });
  const double mean =
      std::accumulate(gaps.begin(), gaps.end(), 0.0) / static_cast<double>(gaps.size());
  if (mean <= 0) {
    return claimed;
  }
  const double rate = std::min(1 / (mean * av_q2d(time_base)), highest_rate);
  // Less than this is rounding, or a camera's jitter.
  const bool needs_more = rate > 1.2 * frames_a_second(claimed);
  return needs_more ? Rational{static_cast<int>(std::lround(std::max(rate, 1.0))), 1} : claimed;
}

FrameTimer::FrameTimer(const AVFormatContext& container, const AVStream& stream,
                       Rational frame_rate)
    : tick_(av_q2d(stream.time_base)),
      period_(1 / frames_a_second(frame_rate)),
      // Broadcast streams are spliced together, each with a clock of its own.
      longest_pause_((container.iformat->flags & AVFMT_TS_DISCONT) != 0 ? 10 : 3600),
      container_end_(end_told_by(container)),
      is_only_stream_(container.nb_streams == 1) {}

Rational FrameTimer::periods_shown(const AVFrame& picture, const AVFrame* next) {
  const double start = static_cast<double>(picture.best_effort_timestamp) * tick_;
  const double origin = origin_.value_or(start);
  origin_ = origin;
  if (next != nullptr && next->best_effort_timestamp == AV_NOPTS_VALUE) {
    return {1, 1};
  }
  const double end = next != nullptr ? static_cast<double>(next->best_effort_timestamp) * tick_
                                     : end_of_last(picture);
  // Many files have been through Matroska, which rounds to milliseconds.
  const double rounding = std::min(std::max(tick_, 0.0015) / period_, 0.25);
  const auto step_at = [&](double time) {
    const double periods = (time - origin) / period_;
    const double whole = std::round(periods);
    return std::round((std::abs(periods - whole) <= rounding ? whole : periods) * steps_a_period);
  };
  const double steps = step_at(end) - step_at(start);
  // What a file says of its last frame is often too little.
  const double fewest = next != nullptr ? 1 : steps_a_period;
  if (steps < fewest || steps > std::numeric_limits<int>::max() || end - start > longest_pause_) {
    return {1, 1};
  }
  const int divisor = std::gcd(static_cast<int>(steps), steps_a_period);
  return {static_cast<int>(steps) / divisor, steps_a_period / divisor};
}

double FrameTimer::end_of_last(const AVFrame& picture) const {
  const double own_end = (static_cast<double>(picture.best_effort_timestamp) +
                          static_cast<double>(ticks_in(picture))) *
                         tick_;
  if (!container_end_) {
    return own_end;
  }
  // A sound track may go on after the last frame.
  return is_only_stream_ ? *container_end_ : std::min(own_end, *container_end_);
}

}  // namespace tagflow::media::detail
