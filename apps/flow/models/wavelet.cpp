#include "flow/models/wavelet.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>
#include <string>
#include <utility>

#include "flow/models/vector_loops.hpp"

namespace tagflow::flow_app {
namespace {

constexpr const char* wavelet_source = R"(
// A row or a column, of `count` numbers that are `step` apart.
typedef struct {
  global const int* numbers;
  long step;
  long count;
} Line;

int at(Line line, long place) {
  return line.numbers[place * line.step];
}

int high_of(Line line, long pair) {
  const long even = 2 * clamp(pair, 0L, line.count / 2 - 1);
  const long next = even + 2 < line.count ? even + 2 : even;
  return at(line, even + 1) - ((at(line, even) + at(line, next)) >> 1);
}

void analyse(Line line, long pair, global int* halves, long step) {
  if (line.count == 1) {
    *halves = at(line, 0);
    return;
  }
  const int high = high_of(line, pair);
  halves[pair * step] = at(line, 2 * pair) + ((high_of(line, pair - 1) + high + 2) >> 2);
  if (2 * pair + 1 < line.count) {
    halves[((line.count + 1) / 2 + pair) * step] = high;
  }
}

int even_of(Line halves, long pair) {
  const long lows = (halves.count + 1) / 2;
  const int left = at(halves, lows + max(pair - 1, 0L));
  const int right = at(halves, min(lows + pair, halves.count - 1));
  return at(halves, pair) - ((left + right + 2) >> 2);
}

void synthesise(Line halves, long pair, global int* line, long step) {
  const long lows = (halves.count + 1) / 2;
  const int even = halves.count == 1 ? at(halves, 0) : even_of(halves, pair);
  line[2 * pair * step] = even;
  if (2 * pair + 1 < halves.count) {
    const int next = even_of(halves, min(pair + 1, lows - 1));
    line[(2 * pair + 1) * step] = at(halves, lows + pair) + ((even + next) >> 1);
  }
}

// All the kernels have the same parameters, and the same two planes to work on.
#define LEVEL_KERNEL(name)                                                                        \
  kernel void name(global const int* given, global int* corner, global int* result,               \
                   long given_width, long given_height, long corner_width, long corner_height)
#define X ((long)get_global_id(0))
#define Y ((long)get_global_id(1))
#define PLANE (get_global_id(2) * given_width * given_height)
#define CORNER (corner + get_global_id(2) * corner_width * corner_height)

LEVEL_KERNEL(analyse_rows) {
  if (2 * X < corner_width && Y < corner_height) {
    const Line row = {given + PLANE + Y * given_width, 1, corner_width};
    analyse(row, X, CORNER + Y * corner_width, 1);
  }
}

LEVEL_KERNEL(analyse_columns) {
  if (X < corner_width && 2 * Y < corner_height) {
    const Line column = {CORNER + X, corner_width, corner_height};
    analyse(column, Y, result + PLANE + X, given_width);
  }
}

LEVEL_KERNEL(synthesise_columns) {
  if (X < corner_width && 2 * Y < corner_height) {
    const Line column = {given + PLANE + X, given_width, corner_height};
    synthesise(column, Y, CORNER + X, corner_width);
  }
}

LEVEL_KERNEL(synthesise_rows) {
  if (2 * X < corner_width && Y < corner_height) {
    const Line row = {CORNER + Y * corner_width, 1, corner_width};
    synthesise(row, X, result + PLANE + Y * given_width, 1);
  }
}

LEVEL_KERNEL(forward_details) {
  if (X < given_width && Y < given_height && (X >= corner_width || Y >= corner_height)) {
    result[PLANE + Y * given_width + X] = given[PLANE + Y * given_width + X];
  }
}
)";

/// A line whose low half comes before its high half. Each of its elements is `unit` numbers, so
/// that a whole plane can be one line of rows.
class Halves {
 public:
  Halves(std::span<std::int32_t> numbers, std::size_t unit)
      : unit_(unit),
        highs_(numbers.last(numbers.size() / unit / 2 * unit)),
        lows_(numbers.first(numbers.size() - highs_.size())) {}

  void analyse() const {
    if (!highs_.empty()) {
      predict(-1);
      update(1);
    }
  }

  void synthesise() const {
    if (!highs_.empty()) {
      update(-1);
      predict(1);
    }
  }

 private:
  void predict(int sign) const {
    const LiftingStep step{.sign = sign, .shift = 1};
    const std::size_t inner = lows_.size() - unit_;
    lift(step, lows_.data(), lows_.data() + unit_, highs_.first(inner));
    lift(step, &lows_[inner], &lows_[inner], highs_.subspan(inner));
  }

  void update(int sign) const {
    const LiftingStep step{.sign = sign, .bias = 2, .shift = 2};
    const std::size_t inner = highs_.size() - unit_;
    lift(step, highs_.data(), highs_.data(), lows_.first(unit_));
    lift(step, highs_.data(), highs_.data() + unit_, lows_.subspan(unit_, inner));
    lift(step, &highs_[inner], &highs_[inner], lows_.subspan(highs_.size()));
  }

  std::size_t unit_;
  std::span<std::int32_t> highs_;
  std::span<std::int32_t> lows_;
};

/// The corner of one plane that a level works on: in the result, and packed in scratch memory.
class Corner {
 public:
  Corner(const opencl::CpuLaunch& launch, std::size_t plane)
      : whole_(launch.shape("result")),
        shape_(launch.shape("corner")),
        result_(
            launch.output<std::int32_t>("result").subspan(plane * whole_.width * whole_.height)),
        packed_(launch.output<std::int32_t>("corner").first(shape_.width * shape_.height)) {}

  void analyse() const {
    for (std::size_t y = 0; y < shape_.height; ++y) {
      split_by_parity(result_row(y).data(), packed_row(by_parity(y)));
      Halves(packed_row(by_parity(y)), 1).analyse();
    }
    Halves(packed_, shape_.width).analyse();
    for (std::size_t y = 0; y < shape_.height; ++y) {
      std::ranges::copy(packed_row(y), result_row(y).begin());
    }
  }

  void synthesise() const {
    for (std::size_t y = 0; y < shape_.height; ++y) {
      std::ranges::copy(result_row(y), packed_row(y).begin());
    }
    Halves(packed_, shape_.width).synthesise();
    for (std::size_t y = 0; y < shape_.height; ++y) {
      Halves(packed_row(by_parity(y)), 1).synthesise();
      merge_by_parity(packed_row(by_parity(y)).data(), result_row(y));
    }
  }

 private:
  std::size_t by_parity(std::size_t y) const {
    return (y / 2) + (y % 2 == 0 ? 0 : (shape_.height + 1) / 2);
  }

  std::span<std::int32_t> result_row(std::size_t y) const {
    return result_.subspan(y * whole_.width, shape_.width);
  }

  std::span<std::int32_t> packed_row(std::size_t y) const {
    return packed_.subspan(y * shape_.width, shape_.width);
  }

  opencl::Shape whole_;
  opencl::Shape shape_;
  std::span<std::int32_t> result_;
  std::span<std::int32_t> packed_;
};

opencl::CpuBody on_each_corner(void (Corner::*transform)() const) {
  return [transform](const opencl::CpuLaunch& launch) {
    const std::span given = launch.input<std::int32_t>("given");
    std::ranges::copy(given, launch.output<std::int32_t>("result").begin());
    for (std::size_t plane = 0; plane < launch.shape("given").depth && !given.empty(); ++plane) {
      (Corner(launch, plane).*transform)();
    }
  };
}

opencl::Launch row_launch(const char* kernel) {
  return {kernel, {"(corner_width + 1) / 2", "corner_height", "corner_depth"}, {64, 4, 1}};
}

opencl::Launch column_launch(const char* kernel) {
  return {kernel, {"corner_width", "(corner_height + 1) / 2", "corner_depth"}, {64, 4, 1}};
}

/// `level` counts from 1. `model` has what the two directions do not share.
opencl::PipelineStage level_stage(opencl::FlowModel model, int level) {
  constexpr opencl::ElementType numbers = opencl::ElementType::int32;
  const auto shrunk = [level](const char* extent) {
    return fmt::format("({0} + {1} - 1) / {1}", extent, 1 << (level - 1));
  };
  model.name += fmt::format(" level {}", level);
  model.source = wavelet_source;
  model.inputs = {{"given", numbers}};
  model.outputs = {{"result", numbers}};
  model.scratch = {
      {"corner", numbers, {shrunk("given_width"), shrunk("given_height"), "given_depth"}}};
  if (level > 1) {
    model.launches.push_back({.kernel = "forward_details", .work_group = {64, 4, 1}});
  }
  return {std::move(model)};
}

void connect_in_order(opencl::MetaPipeline& pipeline) {
  for (const opencl::PipelineStage& stage : pipeline.stages) {
    const std::string input = stage.model.name + ".given";
    if (pipeline.exits.empty()) {
      pipeline.entrances = {input};
    } else {
      pipeline.intermediates.push_back({pipeline.exits.front(), input});
    }
    pipeline.exits = {stage.model.name + ".result"};
  }
}

}  // namespace

opencl::MetaPipeline wavelet_pipeline(int levels, opencl::Processor processor) {
  const opencl::FlowModel model{
      .name = "dwt",
      .launches = {row_launch("analyse_rows"), column_launch("analyse_columns")},
      .cpu = on_each_corner(&Corner::analyse),
      .processor = processor};
  opencl::MetaPipeline pipeline{.name = model.name};
  for (int level = 1; level <= levels; ++level) {
    pipeline.stages.push_back(level_stage(model, level));
  }
  connect_in_order(pipeline);
  return pipeline;
}

opencl::MetaPipeline inverse_wavelet_pipeline(int levels, opencl::Processor processor) {
  const opencl::FlowModel model{
      .name = "inverse dwt",
      .launches = {column_launch("synthesise_columns"), row_launch("synthesise_rows")},
      .cpu = on_each_corner(&Corner::synthesise),
      .processor = processor};
  opencl::MetaPipeline pipeline{.name = model.name};
  for (int level = levels; level >= 1; --level) {
    pipeline.stages.push_back(level_stage(model, level));
  }
  connect_in_order(pipeline);
  return pipeline;
}

}  // namespace tagflow::flow_app
