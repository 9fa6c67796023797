#pragma once

#include <string>
#include <string_view>

namespace tagflow::flow_app {

/// How far a result is from a plain computation in doubles.
struct Deviation {
  double error = 0;
  double tolerance = 0;
  /// What the two are measured in.
  std::string_view unit{};
};

/// The larger of the two. What is no number counts as infinite.
double worse_of(double error, double other);

std::string to_string(const Deviation& deviation);

/// Throws std::runtime_error if the error is over the tolerance.
void require_tolerable(const Deviation& deviation);

}  // namespace tagflow::flow_app
