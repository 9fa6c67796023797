#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstdint>
#include <map>

#include "clock.hpp"

namespace tagflow::detail {

/// Counts times in classes that are 1% wide, so that any number of them fits in little memory.
class Latencies {
 public:
  void add(Clock::duration latency) {
    const auto ticks = static_cast<double>(std::max<Clock::rep>(latency.count(), 1));
    ++counts_[static_cast<int>(std::ceil(std::log(ticks) / std::log(class_width)))];
    ++total_;
    longest_ = std::max(longest_, latency);
  }

  /// The time that this `share` of them did not exceed; zero if there are none.
  std::chrono::duration<double> quantile(double share) const {
    double counted = 0;
    for (const auto& [exponent, count] : counts_) {
      counted += static_cast<double>(count);
      if (counted >= share * static_cast<double>(total_)) {
        return std::min(longest_, scaled(Clock::duration(1), std::pow(class_width, exponent)));
      }
    }
    return longest_;
  }

 private:
  static constexpr double class_width = 1.01;

  /// By the power of `class_width` that the class ends at.
  std::map<int, std::uint64_t> counts_;
  std::uint64_t total_ = 0;
  Clock::duration longest_{};
};

}  // namespace tagflow::detail
