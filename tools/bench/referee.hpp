#pragma once

#include <filesystem>
#include <optional>

#include "bench/process.hpp"
#include "bench/setting.hpp"

namespace tagflow::bench {

/// Checks that the contenders on one input agree on a number that sums up their results.
class Referee {
 public:
  /// They may be apart by the share `tolerance`.
  Referee(const Setting& setting, double tolerance)
      : log_(setting.scratch / "log"), tolerance_(tolerance) {}

  /// For a contender that prints the seconds that it took, and then that number.
  double run_self_timed(const Command& command);

  /// Throws std::runtime_error if `result` is zero, or disagrees with the first one.
  void check(const Command& command, double result);

 private:
  std::filesystem::path log_;
  double tolerance_;
  std::optional<double> expected_;
};

}  // namespace tagflow::bench
