#include "deadlines/forecaster.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <utility>

namespace tagflow::detail {
namespace {

/// An age that expires has wasted its work, and one that is refused has not.
constexpr double usable_slack = 0.9;
/// A time within this factor of the shortest shows that an age has not had to wait for others.
constexpr double as_good_as_alone = 1.25;
constexpr int most_doublings = 5;

}  // namespace

bool Forecaster::admits(std::size_t ahead, Clock::duration slack) {
  if (timeliness_.strictness == Strictness::firm && slack <= Clock::duration::zero()) {
    return false;
  }
  if (ahead == 0 || ahead >= levels_.size() || !levels_[ahead].mean) {
    return true;
  }
  Level& level = levels_[ahead];
  if (forecast_of(level) <= longest_allowed(ahead, slack)) {
    return true;
  }
  // An item that has lain about would fail for that reason alone.
  if (lessons_ < level.retry_at || slack < timeliness_.deadline / 2) {
    return false;
  }
  level.is_on_trial = true;
  put_off_retry(ahead);
  return true;
}

bool Forecaster::has_ample_time(std::size_t ahead, Clock::duration slack) const {
  // At worst, each that is ahead beyond a known number adds as much as those did.
  for (std::size_t known = std::min(ahead + 1, levels_.size()); known > 0; --known) {
    if (levels_[known - 1].mean) {
      const double growth = static_cast<double>(ahead + 1) / static_cast<double>(known);
      return forecast_of(levels_[known - 1]) * growth <= in_seconds(slack) / 2;
    }
  }
  return false;
}

void Forecaster::learn(std::size_t ahead, Clock::duration taken, bool was_in_time) {
  levels_.resize(std::max(levels_.size(), ahead + 1));
  Level& level = levels_[ahead];
  const double mean = level.mean.value_or(in_seconds(taken));
  // One long stall of the machine must not close the door for long.
  const double longest = 1.5 * std::max(mean, in_seconds(timeliness_.deadline));
  const double error = std::min(in_seconds(taken), longest) - mean;
  if (std::exchange(level.is_on_trial, false) && was_in_time) {
    level.mean = mean + error;
    level.deviation /= 2;
  } else {
    level.mean = mean + (error / 8);
    level.deviation += (std::abs(error) - level.deviation) / 8;
  }
  level.failures = was_in_time ? 0 : std::min(level.failures + 1, most_doublings);
  ++lessons_;
  put_off_retry(ahead);
}

double Forecaster::forecast_of(const Level& level) {
  return level.mean.value_or(std::numeric_limits<double>::infinity()) + (1.5 * level.deviation);
}

/// While a worker is free, an age that is no slower for the others gains nothing from their
/// absence.
double Forecaster::longest_allowed(std::size_t ahead, Clock::duration slack) const {
  const double with_margin = usable_slack * in_seconds(slack);
  if (ahead >= workers_) {
    return with_margin;
  }
  const double shortest =
      forecast_of(std::ranges::min(std::span(levels_).first(ahead), {}, forecast_of));
  const double allowed = std::max(with_margin, as_good_as_alone * shortest);
  return timeliness_.strictness == Strictness::firm ? std::min(allowed, in_seconds(slack))
                                                    : allowed;
}

void Forecaster::put_off_retry(std::size_t ahead) {
  Level& level = levels_[ahead];
  level.retry_at = lessons_ + ((2 * (ahead + 1)) << level.failures);
}

}  // namespace tagflow::detail
