#pragma once

// The filters that several graphs are made of.

#include <tagflow/skeletons/filters/filter_graph.hpp>

#include <concepts>
#include <cstddef>
#include <string>
#include <vector>

namespace tagflow::dsp {

using SignalGraph = filters::FilterGraph<float, float>;

/// The values of `formula` from 0 up to `size`, each rounded once.
template <std::invocable<double> Formula>
std::vector<float> tabulate(std::size_t size, Formula formula) {
  std::vector<float> table(size);
  for (std::size_t i = 0; i < size; ++i) {
    table[i] = static_cast<float>(formula(static_cast<double>(i)));
  }
  return table;
}

/// What an ideal low-pass answers to an impulse after `time` samples. `cut_off` is in radians a
/// sample.
double ideal_low_pass(double cut_off, double time);

/// `y[n] = weights[0] * x[n * step] + weights[1] * x[n * step + 1] + ...`
SignalGraph fir(const std::string& name, std::vector<float> weights, std::size_t step = 1);

/// Gives the input to all the `branches`, and adds up what they make of it.
SignalGraph sum_of(const std::string& name, const std::vector<SignalGraph>& branches);

/// Gives the sum of each `count` samples.
SignalGraph adder(const std::string& name, std::size_t count);

SignalGraph amplifier(const std::string& name, float gain);

}  // namespace tagflow::dsp
