#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "bench/sheet.hpp"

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

/// The seconds that `action` takes.
double time_of(const std::function<void()>& action);

/// Each contender's median rate, and the spread of its runs.
std::vector<Figure> rates(const std::vector<Timing>& timings, double items,
                          const std::string& unit);

/// The same as the time for an item, given how many of the `unit` there are in a second.
std::vector<Figure> times(const std::vector<Timing>& timings, double items, double units_a_second,
                          const std::string& unit);

/// How many times as fast as `peer` we were.
Figure speedup(const Timing& ours, const Timing& peer, std::optional<double> target = {});

}  // namespace tagflow::bench
