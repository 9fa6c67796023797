#include <taskflow/taskflow.hpp>
// It needs the header above.
#include <taskflow/algorithm/pipeline.hpp>

#include <functional>
#include <memory>
#include <vector>

#include "bench/overhead/entrant.hpp"

namespace tagflow::bench {
namespace {

Number taskflow_stream(tf::Executor& executor, const StreamJob& job) {
  struct alignas(64) Line {
    Number item = 0;
  };
  std::vector<Line> lines(4 * executor.num_workers());
  Number checksum = 0;
  const auto make = [&](tf::Pipeflow& flow) {
    if (flow.token() == job.items) {
      flow.stop();
    }
    lines[flow.line()].item = flow.token();
  };
  const auto compute = [&](tf::Pipeflow& flow) {
    Number& item = lines[flow.line()].item;
    item = work(item, job.rounds);
  };
  const auto sum_up = [&](tf::Pipeflow& flow) {
    checksum = checksum_with(checksum, lines[flow.line()].item);
  };
  tf::Pipeline pipeline(lines.size(), tf::Pipe{tf::PipeType::SERIAL, std::cref(make)},
                        tf::Pipe{tf::PipeType::PARALLEL, std::cref(compute)},
                        tf::Pipe{tf::PipeType::SERIAL, std::cref(sum_up)});
  tf::Taskflow graph;
  graph.composed_of(pipeline);
  executor.run(graph).wait();
  return checksum;
}

Row taskflow_stencil(tf::Executor& executor, const StencilJob& job) {
  std::vector<Row> rows(job.steps + 1, first_row);
  tf::Taskflow graph;
  std::array<tf::Task, stencil_width> tasks;
  for (Number step = 0; step < job.steps; ++step) {
    const std::array earlier = tasks;
    for (std::size_t cell = 0; cell < stencil_width; ++cell) {
      tasks[cell] = graph.emplace([&rows, &job, step, cell] {
        rows[step + 1][cell] = next_cell(neighbourhood(rows[step], cell), job.rounds);
      });
      if (step > 0) {
        const auto [left, own, right] = neighbours_of(cell);
        tasks[cell].succeed(earlier[left], earlier[own], earlier[right]);
      }
    }
  }
  executor.run(graph).wait();
  return rows.back();
}

Number taskflow_fibonacci(tf::Executor& executor, int number) {
  if (number < 2) {
    return static_cast<Number>(number);
  }
  Number first = 0;
  tf::TaskGroup group = executor.task_group();
  group.silent_async([&, number] { first = taskflow_fibonacci(executor, number - 1); });
  const Number second = taskflow_fibonacci(executor, number - 2);
  group.corun();
  return first + second;
}

}  // namespace

Entrant enter_taskflow(int threads) {
  const auto executor = std::make_shared<tf::Executor>(static_cast<std::size_t>(threads));
  return {.name = "Taskflow",
          .stream = [executor](const StreamJob& job) { return taskflow_stream(*executor, job); },
          .stencil = [executor](const StencilJob& job) { return taskflow_stencil(*executor, job); },
          .fibonacci =
              [executor](int number) {
                return executor->async([&] { return taskflow_fibonacci(*executor, number); }).get();
              }};
}

}  // namespace tagflow::bench
