#include "dsp/graphs/basic_filters.hpp"

#include <tagflow/filters.hpp>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>
#include <utility>

namespace tagflow::dsp {

using namespace filters;

namespace {

/// It keeps four sums, since each addition to a single one would wait for the one before.
template <class Sample>
Sample weighted_sum(std::span<const Sample> samples, std::span<const float> weights) {
  Sample first;
  Sample second;
  Sample third;
  Sample fourth;
  std::size_t i = 0;
  for (; i + 4 <= weights.size(); i += 4) {
    first += samples[i] * weights[i];
    second += samples[i + 1] * weights[i + 1];
    third += samples[i + 2] * weights[i + 2];
    fourth += samples[i + 3] * weights[i + 3];
  }
  for (; i < weights.size(); ++i) {
    first += samples[i] * weights[i];
  }
  return (first + second) + (third + fourth);
}

}  // namespace

double ideal_low_pass(double cut_off, double time) {
  return (time == 0 ? cut_off : std::sin(cut_off * time) / time) / std::numbers::pi;
}

SignalGraph fir(const std::string& name, std::vector<float> weights, std::size_t step) {
  const Rates rates{.pop = step, .push = 1, .peek = std::max(step, weights.size())};
  const auto work = [weights = std::move(weights), step](auto& in, auto& out) {
    out.push(weighted_sum(in.view(weights.size()), weights));
    in.skip(step);
  };
  return simd_filter<float, float>(name, rates, work);
}

SignalGraph sum_of(const std::string& name, const std::vector<SignalGraph>& branches) {
  return pipeline(split_join(name, duplicate(), branches, round_robin()),
                  adder(name + " sum", branches.size()));
}

SignalGraph adder(const std::string& name, std::size_t count) {
  return simd_filter<float, float>(name, {.pop = count, .push = 1}, [count](auto& in, auto& out) {
    const auto samples = in.view(count);
    auto sum = samples[0];
    for (std::size_t i = 1; i < count; ++i) {
      sum += samples[i];
    }
    out.push(sum);
    in.skip(count);
  });
}

SignalGraph amplifier(const std::string& name, float gain) {
  return simd_filter<float, float>(name, {.pop = 1, .push = 1},
                                   [gain](auto& in, auto& out) { out.push(in.pop() * gain); });
}

}  // namespace tagflow::dsp
