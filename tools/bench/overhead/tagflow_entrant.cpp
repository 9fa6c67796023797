#include <algorithm>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

#include "bench/overhead/programs.hpp"

namespace tagflow::bench {
namespace {

Number run_stream(Runtime& runtime, const StreamJob& job) {
  Number checksum = 0;
  runtime.run(pipeline(numbers_below(job.items),
                       farm([rounds = job.rounds](Number item) { return work(item, rounds); }),
                       sum_in_order(checksum)));
  return checksum;
}

Number run_match_sources(Runtime& runtime, Number items) {
  const auto side = [items](auto side_of) {
    return source([items, side_of, next = Number{0}]() mutable {
      return next < items ? std::optional(side_of(next++)) : std::nullopt;
    });
  };
  Number sum = 0;
  GraphBuilder graph;
  auto left = graph.add(side([](Number item) { return left_side(item); }));
  auto right = graph.add(side([](Number item) { return right_side(item); }));
  zip_with(std::multiplies(), left, right) | fold(sum, std::plus());
  runtime.run(graph);
  return sum;
}

Number run_match_stages(Runtime& runtime, Number items) {
  const auto diamond = make_skeleton(
      [](auto item) { return zip_with(std::multiplies(), item | left_side, item | right_side); });
  Number sum = 0;
  runtime.run(pipeline(numbers_below(items), farm(diamond), fold(sum, std::plus())));
  return sum;
}

Row run_stencil(Runtime& runtime, const StencilJob& job) {
  const auto split = [](const Row& row, int /*parts*/) {
    std::vector<Neighbourhood> parts(stencil_width);
    for (std::size_t cell = 0; cell < stencil_width; ++cell) {
      parts[cell] = neighbourhood(row, cell);
    }
    return parts;
  };
  const auto compute = [rounds = job.rounds](const Neighbourhood& cells) {
    return next_cell(cells, rounds);
  };
  const auto merge = [](const std::vector<Number>& cells) {
    Row row{};
    std::ranges::copy(cells, row.begin());
    return row;
  };
  const auto has_steps_left = [steps = job.steps](const Row& /*row*/, Firing& firing) {
    return std::cmp_less(firing.tag().path.back().coordinates().front(), steps);
  };
  return call(runtime, loop_while(has_steps_left, scm(stencil_width, split, compute, merge)),
              first_row);
}

Number run_fibonacci(Runtime& runtime, int number) {
  const auto fibonacci =
      task_farm([](int n) { return n < 2; }, [](int n) { return static_cast<Number>(n); },
                [](int n) { return std::vector{n - 1, n - 2}; },
                [](const std::vector<Number>& halves) { return halves[0] + halves[1]; });
  return call(runtime, fibonacci, number);
}

void run_latency(Runtime& runtime, LatencyJob& job) {
  using Stamp = LatencyJob::Stamp;
  const auto pass = [](Stamp made) { return made; };
  runtime.run(pipeline([&job] { return job.has_next() ? std::optional(job.next()) : std::nullopt; },
                       pass, pass, pass, [&job](Stamp made) { job.arrive(made); }));
}

}  // namespace

Entrant enter_tagflow(int threads, Means means) {
  const auto runtime = std::make_shared<Runtime>(options_for(threads, means));
  const auto with_runtime = [runtime](auto run) {
    return [runtime, run](auto&& job) { return run(*runtime, job); };
  };
  return {.name = tagflow_name(means),
          .stream = with_runtime(run_stream),
          .match_sources = with_runtime(run_match_sources),
          .match_stages = with_runtime(run_match_stages),
          .stencil = with_runtime(run_stencil),
          .fibonacci = with_runtime(run_fibonacci),
          .latency = with_runtime(run_latency)};
}

}  // namespace tagflow::bench
