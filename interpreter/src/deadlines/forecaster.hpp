#pragma once

#include <tagflow/graph/structure.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "clock.hpp"

namespace tagflow::detail {

/// Foretells whether a live stream's next age can finish in time. A plain state machine; not
/// thread-safe.
///
/// It has no model of the program. It keeps how long ages have taken that began with 0, 1, 2, ...
/// others ahead of them, which covers farms, serial stages, wires and other groups alike. A length
/// of queue that has proved too long is tried again, ever more seldom.
class Forecaster {
 public:
  /// `workers` are those of all ranks.
  Forecaster(const Timeliness& timeliness, std::size_t workers)
      : timeliness_(timeliness), workers_(workers) {}

  /// For an age with so many `ahead` of it, and `slack` until its deadline. With none ahead, only
  /// an age that is dropped already is refused.
  bool admits(std::size_t ahead, Clock::duration slack);

  /// Whether it has so much time to spare that it may go beyond the usual window, after a hiccup.
  bool has_ample_time(std::size_t ahead, Clock::duration slack) const;

  void learn(std::size_t ahead, Clock::duration taken, bool was_in_time);

 private:
  /// What is known of the ages that had one number ahead. Times are in seconds.
  struct Level {
    /// Unset until one has finished.
    std::optional<double> mean;
    double deviation = 0;
    /// The lesson after which it is worth another try, and how many tries have failed in a row.
    std::uint64_t retry_at = 0;
    int failures = 0;
    bool is_on_trial = false;
  };

  static double forecast_of(const Level& level);
  double longest_allowed(std::size_t ahead, Clock::duration slack) const;
  void put_off_retry(std::size_t ahead);

  Timeliness timeliness_;
  std::size_t workers_;
  std::vector<Level> levels_;
  std::uint64_t lessons_ = 0;
};

}  // namespace tagflow::detail
