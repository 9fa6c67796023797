#include "flow/models/lu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "flow/models/vector_loops.hpp"

namespace tagflow::flow_app {
namespace {

constexpr int pivot_searchers = 64;

constexpr const char* lu_source = R"(
#pragma OPENCL FP_CONTRACT OFF

// Where a row comes from, once the pivot's row has changed places with that of this iteration.
long before_exchange(long row, long iteration, long pivot) {
  return row == iteration ? pivot : row == pivot ? iteration : row;
}

// One group. Of equal candidates the first wins, so the group's size makes no difference.
kernel void choose_pivot(global const float* matrix, global int* pivot, long iteration,
                         long matrix_width) {
  local float sizes[SEARCHERS];
  local int rows[SEARCHERS];
  const int searcher = get_local_id(0);
  float largest = -1;
  int best = iteration;
  for (int row = iteration + searcher; row < matrix_width; row += SEARCHERS) {
    const float size = fabs(matrix[row * matrix_width + iteration]);
    if (size > largest) {
      largest = size;
      best = row;
    }
  }
  sizes[searcher] = largest;
  rows[searcher] = best;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (searcher == 0) {
    for (int other = 1; other < SEARCHERS; ++other) {
      if (sizes[other] > largest || (sizes[other] == largest && rows[other] < best)) {
        largest = sizes[other];
        best = rows[other];
      }
    }
    *pivot = best;
  }
}

void begin_row(long row, global const float* matrix, long pivot, global float* multipliers,
               global int* order, long iteration, long side) {
  const float divisor = matrix[pivot * side + iteration];
  if (row > iteration) {
    const float element = matrix[before_exchange(row, iteration, pivot) * side + iteration];
    multipliers[row] = divisor == 0 ? 0 : element / divisor;
  }
  if (iteration == 0) {
    order[row] = before_exchange(row, 0, pivot);
  } else if (row == iteration) {
    const int displaced = order[row];
    order[row] = order[pivot];
    order[pivot] = displaced;
  }
}

kernel void normalise(global const float* matrix, global const int* pivot,
                      global float* multipliers, global int* order, long iteration,
                      long matrix_width) {
  const long row = get_global_id(0);
  if (row < matrix_width) {
    begin_row(row, matrix, *pivot, multipliers, order, iteration, matrix_width);
  }
}

kernel void eliminate_or_forward(global const float* matrix, global const int* pivot,
                                 global const float* multipliers, global float* factors,
                                 long iteration, long matrix_width) {
  const long x = get_global_id(0);
  const long y = get_global_id(1);
  if (x < matrix_width && y < matrix_width) {
    float element = matrix[before_exchange(y, iteration, *pivot) * matrix_width + x];
    if (y > iteration && x >= iteration) {
      const float multiple = multipliers[y] * matrix[*pivot * matrix_width + x];
      element = x == iteration ? multipliers[y] : element - multiple;
    }
    factors[y * matrix_width + x] = element;
  }
}

// A row of U and a column of L leave the matrices that are swapped, and are not touched again but
// to exchange rows.
kernel void normalise_and_retire(global const float* matrix, global const int* pivot,
                                 global float* multipliers, global int* order,
                                 global float* factors, long iteration, long matrix_width) {
  const long place = get_global_id(0);
  if (place < matrix_width) {
    begin_row(place, matrix, *pivot, multipliers, order, iteration, matrix_width);
    const long here = iteration * matrix_width + place;
    const long there = *pivot * matrix_width + place;
    if (place < iteration) {
      const float displaced = factors[here];
      factors[here] = factors[there];
      factors[there] = displaced;
    } else {
      factors[here] = matrix[there];
    }
    if (place > iteration) {
      factors[place * matrix_width + iteration] = multipliers[place];
    }
  }
}

kernel void eliminate(global const float* matrix, global const int* pivot,
                      global const float* multipliers, global float* rest, long iteration,
                      long matrix_width) {
  const long x = iteration + 1 + get_global_id(0);
  const long y = iteration + 1 + get_global_id(1);
  if (x < matrix_width && y < matrix_width) {
    const float element = matrix[before_exchange(y, iteration, *pivot) * matrix_width + x];
    rest[y * matrix_width + x] = element - multipliers[y] * matrix[*pivot * matrix_width + x];
  }
}
)";

/// One iteration of the CPU body.
class Elimination {
 public:
  explicit Elimination(const opencl::CpuLaunch& launch)
      : matrix_(launch.input<float>("matrix").data()),
        factors_(launch.output<float>("factors").data()),
        side_(launch.shape("matrix").width),
        column_(static_cast<std::size_t>(launch.iteration())),
        pivot_(choose_pivot()) {
    const std::span order = launch.output<std::int32_t>("order");
    if (column_ == 0) {
      std::iota(order.begin(), order.end(), 0);
    }
    std::swap(order[column_], order[pivot_]);
  }

  void forward_finished() const {
    for (std::size_t row = 0; row < side_; ++row) {
      std::copy_n(exchanged_row(row), row <= column_ ? side_ : column_, factors_ + (row * side_));
    }
  }

  void retire_pivot_row() const {
    float* finished = factors_ + (column_ * side_);
    if (pivot_ != column_) {
      std::swap_ranges(finished, finished + column_, factors_ + (pivot_ * side_));
    }
    std::copy_n(exchanged_row(column_) + column_, side_ - column_, finished + column_);
  }

  void eliminate_into(std::span<float> rest) const {
    const float* pivot_row = exchanged_row(column_);
    const float divisor = pivot_row[column_];
    const std::size_t next = column_ + 1;
    for (std::size_t row = next; row < side_; ++row) {
      const float multiplier = divisor == 0 ? 0 : exchanged_row(row)[column_] / divisor;
      factors_[(row * side_) + column_] = multiplier;
      subtract_multiple(exchanged_row(row) + next, multiplier, pivot_row + next,
                        rest.subspan((row * side_) + next, side_ - next));
    }
  }

 private:
  std::size_t choose_pivot() const {
    const auto size_in = [this](std::size_t row) {
      return std::abs(matrix_[(row * side_) + column_]);
    };
    std::size_t best = column_;
    for (std::size_t row = column_ + 1; row < side_; ++row) {
      best = size_in(row) > size_in(best) ? row : best;
    }
    return best;
  }

  const float* exchanged_row(std::size_t row) const {
    if (row == column_ || row == pivot_) {
      row = column_ + pivot_ - row;
    }
    return matrix_ + (row * side_);
  }

  const float* matrix_;
  float* factors_;
  std::size_t side_;
  std::size_t column_;
  std::size_t pivot_;
};

void use_whole_matrix(opencl::FlowModel& model) {
  model.launches.push_back({"normalise", {"matrix_width"}, {64}});
  model.launches.push_back({"eliminate_or_forward", {"matrix_width", "matrix_width"}, {64, 4}});
  model.swaps = {{"factors", "matrix"}};
  model.cpu = [](const opencl::CpuLaunch& launch) {
    const Elimination elimination(launch);
    elimination.forward_finished();
    elimination.eliminate_into(launch.output<float>("factors"));
  };
}

void use_shrinking_corner(opencl::FlowModel& model) {
  const opencl::Formula left = "matrix_width - iteration - 1";
  model.scratch.push_back({.name = "rest", .shape = {"matrix_width", "matrix_width"}});
  model.launches.push_back({"normalise_and_retire", {"matrix_width"}, {64}});
  model.launches.push_back({"eliminate", {left, left}, {64, 4}});
  model.swaps = {{"rest", "matrix"}};
  model.cpu = [](const opencl::CpuLaunch& launch) {
    const Elimination elimination(launch);
    elimination.retire_pivot_row();
    elimination.eliminate_into(launch.output<float>("rest"));
  };
}

}  // namespace

opencl::FlowModel lu_model(Remap remap, opencl::Processor processor) {
  constexpr opencl::ElementType rows = opencl::ElementType::int32;
  opencl::FlowModel model{
      .name = "lu",
      .source = fmt::format("#define SEARCHERS {}{}", pivot_searchers, lu_source),
      .inputs = {{"matrix"}},
      // A swap needs equal shapes, so this size also refuses a matrix that is not square.
      .outputs = {{.name = "factors", .shape = {"matrix_width", "matrix_width"}},
                  {"order", rows, {"matrix_width"}}},
      .scratch = {{"pivot", rows, {1}}, {.name = "multipliers", .shape = {"matrix_width"}}},
      .launches = {{"choose_pivot", {pivot_searchers}, {pivot_searchers}}},
      .iterations = "matrix_width",
      .processor = processor};
  if (remap == Remap::on) {
    use_shrinking_corner(model);
  } else {
    use_whole_matrix(model);
  }
  return model;
}

}  // namespace tagflow::flow_app
