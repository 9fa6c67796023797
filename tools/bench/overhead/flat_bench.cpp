#include <fmt/core.h>

#include <utility>

#include "bench/overhead/benches.hpp"
#include "bench/overhead/heats.hpp"
#include "bench/overhead/programs.hpp"

namespace tagflow::bench {
namespace {

/// A source, serial stages that each add one, and a sink. A token is an item on an edge.
struct Chain {
  Number nodes = 0;
  Number tokens = 0;
};

/// Returns the seconds for a token.
double run_chain(Runtime& runtime, const Chain& chain) {
  const Number items = 1 + (chain.tokens / (chain.nodes - 1));
  Number sum = 0;
  const double seconds = time_of([&] {
    GraphBuilder graph;
    Stream<Number> numbers = graph.add(numbers_below(items));
    for (Number node = 2; node < chain.nodes; ++node) {
      numbers = std::move(numbers) | [](Number item) { return item + 1; };
    }
    std::move(numbers) | fold(sum, std::plus());
    runtime.run(graph);
  });
  check_result("a chain", sum == (items * (items - 1) / 2) + (items * (chain.nodes - 2)));
  return seconds / static_cast<double>(items * (chain.nodes - 1));
}

}  // namespace

void bench_flat(const Setting& setting, Sheet& sheet) {
  for (const Means means : {Means::all, Means::no_fusion_or_batches}) {
    Runtime runtime(options_for(2, means));
    std::vector<Contender> contenders;
    for (const Chain& usual : {Chain{10, 100'000}, Chain{10, 1'000'000}, Chain{10, 10'000'000},
                               Chain{100, 10'000'000}, Chain{1000, 10'000'000}}) {
      const Chain chain{usual.nodes, scaled(usual.tokens, setting)};
      contenders.push_back({fmt::format("{} nodes, {} tokens", chain.nodes, chain.tokens),
                            [&runtime, chain] { return run_chain(runtime, chain); }});
    }
    sheet.add({"flat", fmt::format("{}; time a token, construction included", tagflow_name(means)),
               times(race(contenders, setting.rounds), 1, 1e9, "ns")});
  }
}

}  // namespace tagflow::bench
