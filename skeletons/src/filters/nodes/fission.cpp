#include "filters/nodes/fission.hpp"

#include <algorithm>
#include <cmath>

namespace tagflow::detail::filters {
namespace {

/// Less work than this is over before another worker has come to help.
constexpr double shortest_block_seconds = 20e-6;
/// So much makes the cost of an instruction, or of a loan, a small part.
constexpr double usual_block_seconds = 500e-6;
/// A usual block is so many times as much work as its restart.
constexpr double usual_restarts = 32;
/// With less than so many, two workers are hardly quicker than one that need not restart.
constexpr double least_restarts = 2;
/// For each worker, while nothing has been measured.
constexpr double blocks_to_try = 4;

}  // namespace

double Fission::seconds_since(std::chrono::steady_clock::time_point start, Count iterations) {
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  return time.count() / static_cast<double>(std::max<Count>(iterations, 1));
}

void Fission::learn(double seconds_an_iteration) {
  seconds_an_iteration_.store(seconds_an_iteration, std::memory_order_relaxed);
}

bool Fission::is_trifle(Count iterations) const {
  const auto count = static_cast<double>(std::max<Count>(iterations, 1));
  const double seconds = count * seconds_an_iteration_.load(std::memory_order_relaxed);
  return count < least_restarts * geometry_.restart_cost() ||
         (seconds > 0 && seconds < shortest_block_seconds);
}

Count Fission::count_blocks(Count iterations) const {
  const auto count = static_cast<double>(iterations);
  const auto hands = static_cast<double>(hands_);
  const double lanes = geometry_.suits_lanes() ? lane_count : 1;
  const double each = seconds_an_iteration_.load(std::memory_order_relaxed);

  const double usual =
      std::max({lanes, lanes * usual_restarts * geometry_.restart_cost(),
                each > 0 ? usual_block_seconds / each : count / (blocks_to_try * hands)});
  const double shortest =
      std::max({lanes, std::max(lanes, least_restarts) * geometry_.restart_cost(),
                each > 0 ? shortest_block_seconds / each : 1});
  // Equal shares for all workers matter more than the usual size.
  const double even = hands * std::max(1.0, std::round(count / usual / hands));
  return static_cast<Count>(std::max(1.0, std::min(even, count / shortest)));
}

}  // namespace tagflow::detail::filters
