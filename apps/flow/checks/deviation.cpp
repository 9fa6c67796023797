#include "flow/checks/deviation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace tagflow::flow_app {

double worse_of(double error, double other) {
  return std::isunordered(error, other) ? HUGE_VAL : std::max(error, other);
}

std::string to_string(const Deviation& deviation) {
  return fmt::format("the largest error is {:.3g} {}, and the tolerance {:.3g}", deviation.error,
                     deviation.unit, deviation.tolerance);
}

void require_tolerable(const Deviation& deviation) {
  if (worse_of(deviation.error, 0) > deviation.tolerance) {
    throw std::runtime_error(to_string(deviation));
  }
}

}  // namespace tagflow::flow_app
