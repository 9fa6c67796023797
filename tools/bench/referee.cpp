#include "bench/referee.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cmath>
#include <fstream>
#include <stdexcept>

namespace tagflow::bench {

double Referee::run_self_timed(const Command& command) {
  run_timed(command, log_);
  double seconds = 0;
  double result = 0;
  std::ifstream(log_) >> seconds >> result;
  check(command, result);
  return seconds;
}

void Referee::check(const Command& command, double result) {
  const double expected = expected_.emplace(expected_.value_or(result));
  if (result == 0 || std::abs(result - expected) > tolerance_ * expected) {
    throw std::runtime_error(fmt::format("{} came to {}, and another contender to {}",
                                         fmt::join(command, " "), result, expected));
  }
}

}  // namespace tagflow::bench
