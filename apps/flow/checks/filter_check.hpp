#pragma once

#include <tagflow/skeletons/opencl/device_array.hpp>

#include <vector>

#include "flow/checks/deviation.hpp"
#include "flow/models/filter_design.hpp"

namespace tagflow::flow_app {

/// Follows a filter from block to block by its difference equations, with a history of its own.
class FilterCheck {
 public:
  explicit FilterCheck(const std::vector<double>& taps);
  explicit FilterCheck(const std::vector<Biquad>& sections);

  /// Each has a row for each channel. Where `samples` has the longer rows, their ends count. The
  /// result covers all the blocks so far.
  Deviation operator()(const opencl::DeviceArray<float>& samples,
                       const opencl::DeviceArray<float>& filtered);

 private:
  /// y[n] = b[0] x[n] + b[1] x[n-1] + ... - a[0] y[n-1] - a[1] y[n-2] - ...
  struct Equation {
    std::vector<double> b;
    std::vector<double> a{};
    /// The latest values, oldest first.
    std::vector<double> x = std::vector<double>(b.size());
    std::vector<double> y = std::vector<double>(a.size());
  };

  static void apply(Equation& equation, std::vector<double>& signal);

  std::vector<Equation> at_rest_;
  std::vector<std::vector<Equation>> channels_;
  double peak_ = 0;
  double error_ = 0;
  double tolerance_;
};

}  // namespace tagflow::flow_app
