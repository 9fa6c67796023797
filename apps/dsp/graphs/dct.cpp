#include <tagflow/filters.hpp>

#include <cmath>
#include <numbers>
#include <span>
#include <string>
#include <vector>

#include "dsp/graphs/basic_filters.hpp"
#include "dsp/graphs/graphs.hpp"
#include "dsp/graphs/sizes.hpp"

namespace tagflow::dsp {

using namespace filters;

namespace {

/// Row by row, with a row for each output.
std::vector<float> cosine_matrix(std::size_t size, Direction direction) {
  const auto side = static_cast<double>(size);
  const auto basis = [side](double frequency, double place) {
    const double scale = frequency == 0 ? 0.5 / std::numbers::sqrt2 : 0.5;
    return scale * std::cos(std::numbers::pi * frequency * (place + 0.5) / side);
  };
  return tabulate(size * size, [=](double element) {
    const double row = std::floor(element / side);
    const double column = element - (row * side);
    return direction == Direction::forward ? basis(row, column) : basis(column, row);
  });
}

SignalGraph line_transform(const std::string& name, std::size_t size, Direction direction) {
  const auto work = [size, matrix = cosine_matrix(size, direction)](auto& in, auto& out) {
    const auto line = in.view(size);
    for (std::span rest(matrix); !rest.empty(); rest = rest.subspan(line.size())) {
      auto sum = line[0] * rest[0];
      for (std::size_t i = 1; i < line.size(); ++i) {
        sum += line[i] * rest[i];
      }
      out.push(sum);
    }
    in.skip(line.size());
  };
  return simd_filter<float, float>(name, {.pop = size, .push = size}, work);
}

/// A branch for each line of a block. To deal single numbers gives each branch a column.
SignalGraph pass_over(const std::string& line, const RoundRobin& deal, std::size_t size,
                      Direction direction) {
  const std::vector branches(size, line_transform(line, size, direction));
  return split_join(line + "s", deal, branches, deal);
}

SignalGraph rounder() {
  return simd_filter<float, float>("round", {.pop = 1, .push = 1},
                                   [](auto& in, auto& out) { out.push(floor(in.pop() + 0.5F)); });
}

}  // namespace

SignalGraph dct(int size, Direction direction) {
  const std::size_t side = checked_size("a DCT's size", size);
  const SignalGraph rows = pass_over("row", round_robin(side), side, direction);
  const SignalGraph columns = pass_over("column", round_robin(1), side, direction);
  return direction == Direction::forward ? pipeline(rows, columns, rounder())
                                         : pipeline(columns, rows, rounder());
}

}  // namespace tagflow::dsp
