#pragma once

#include <functional>
#include <string>
#include <vector>

namespace tagflow::bench {

struct Contender {
  std::string name;
  /// Does the work once, checks the result, and returns the seconds that the work took.
  std::function<double()> run;
};

/// The seconds that one contender took.
struct Timing {
  std::string name;
  double fastest = 0;
  double median = 0;
  double slowest = 0;
};

/// Runs all contenders once in each round, starting with a different one each time, so that a noisy
/// spell or a cache left warm favours none. Returns their timings in the order given.
std::vector<Timing> race(const std::vector<Contender>& contenders, int rounds);

/// Prints each contender's median rate, and the spread of its runs.
void print_rates(const std::vector<Timing>& timings, double items, const std::string& unit);

/// Prints how many times as fast as `peer` we were, and whether that reaches `target`.
void print_ratio(const Timing& ours, const Timing& peer, double target);

}  // namespace tagflow::bench
