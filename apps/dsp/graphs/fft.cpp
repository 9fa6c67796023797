// Radix 2, with decimation in time. A stage's length is in complex numbers, two items each.

#include <tagflow/filters.hpp>

#include <bit>
#include <cmath>
#include <functional>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "dsp/graphs/basic_filters.hpp"
#include "dsp/graphs/graphs.hpp"

namespace tagflow::dsp {

using namespace filters;

namespace {

/// Puts the numbers at even places before those at odd ones.
SignalGraph reorder_stage(std::size_t length) {
  const std::size_t items = 2 * length;
  const auto work = [items](auto& in, auto& out) {
    const auto block = in.view(items);
    for (std::size_t first = 0; first <= 2; first += 2) {
      for (std::size_t i = first; i < block.size(); i += 4) {
        out.push(block[i]);
        out.push(block[i + 1]);
      }
    }
    in.skip(block.size());
  };
  return simd_filter<float, float>("reorder " + std::to_string(length),
                                   {.pop = items, .push = items}, work);
}

/// Makes one transform of two that are half as long.
class Butterflies {
 public:
  /// `angle` lies between one twiddle factor and the next.
  Butterflies(std::size_t count, double angle)
      : cosines_(tabulate(count, [angle](double i) { return std::cos(angle * i); })),
        sines_(tabulate(count, [angle](double i) { return std::sin(angle * i); })) {}

  void operator()(auto& in, auto& out) const {
    const auto block = in.view(4 * cosines_.size());
    push_half(block, std::plus(), out);
    push_half(block, std::minus(), out);
    in.skip(block.size());
  }

 private:
  void push_half(auto block, auto combine, auto& out) const {
    const auto even = block.first(block.size() / 2);
    const auto odd = block.last(block.size() / 2);
    const std::span cosines(cosines_);
    const std::span sines(sines_);
    for (std::size_t i = 0; i < cosines.size(); ++i) {
      const auto real = (odd[2 * i] * cosines[i]) - (odd[(2 * i) + 1] * sines[i]);
      const auto imaginary = (odd[2 * i] * sines[i]) + (odd[(2 * i) + 1] * cosines[i]);
      out.push(combine(even[2 * i], real));
      out.push(combine(even[(2 * i) + 1], imaginary));
    }
  }

  std::vector<float> cosines_;
  std::vector<float> sines_;
};

SignalGraph butterfly_stage(std::size_t length, Direction direction) {
  const double turn = (direction == Direction::forward ? -2 : 2) * std::numbers::pi;
  return simd_filter<float, float>("butterflies " + std::to_string(length),
                                   {.pop = 2 * length, .push = 2 * length},
                                   Butterflies(length / 2, turn / static_cast<double>(length)));
}

}  // namespace

SignalGraph fft(int size, Direction direction) {
  const auto points = static_cast<std::size_t>(size);
  if (size < 2 || !std::has_single_bit(points)) {
    throw UsageError("an FFT's size must be a power of two, and at least 2, not " +
                     std::to_string(size));
  }
  SignalGraph graph = butterfly_stage(2, direction);
  for (std::size_t length = 4; length <= points; length *= 2) {
    graph = pipeline(reorder_stage(length), graph, butterfly_stage(length, direction));
  }
  return graph;
}

}  // namespace tagflow::dsp
