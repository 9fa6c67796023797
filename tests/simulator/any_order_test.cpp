// Random clusters, on which events come in a random order.

#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <ranges>
#include <set>
#include <stdexcept>

#include "simulator/simulated.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

constexpr long length = 30;
constexpr unsigned seeds = 200;

using Numbers = std::vector<long>;

struct Experiment {
  std::set<std::pair<std::string, Age>> faults{};
  /// The run is cancelled at this call of a kernel.
  long cancel_at = -1;
  std::stop_source cancel{};
  Numbers results{};
  Numbers sums{};
};

template <class... Arguments, class Function>
auto watched(Experiment& experiment, const char* name, Function function) {
  return stage(name, [&experiment, name, function](const Arguments&... arguments, Firing& firing) {
    simulate_work(200us);
    if (experiment.cancel_at-- == 0) {
      experiment.cancel.request_stop();
    }
    if (experiment.faults.contains({name, firing.age()})) {
      throw std::runtime_error("planted");
    }
    return function(arguments...);
  });
}

/// A join inside a context, a join of ages, a zip with an endless stream, and sinks on two ranks.
GraphBuilder build(Experiment& experiment, Rank last_rank) {
  const auto copies = [](long n, int parts) {
    return Numbers(static_cast<std::size_t>(n % parts), n);
  };
  const auto add_up = [](const Numbers& all) { return std::reduce(all.begin(), all.end()); };
  const auto diamond = make_skeleton([&experiment](const auto& parts) {
    const auto squares = parts | watched<long>(experiment, "square", [](long n) { return n * n; });
    return zip_with(watched<long, long>(experiment, "add", std::plus()), squares, parts);
  });
  GraphBuilder graph;
  const auto numbers = graph.add(from(std::views::iota(0L, length)));
  const auto totals = numbers | scm(4, watched<long, int>(experiment, "split", copies), diamond,
                                    watched<Numbers>(experiment, "total", add_up));
  const auto sums = numbers | [sum = 0L](long n) mutable { return sum += n; };
  const auto differences =
      zip_with(watched<long, long>(experiment, "subtract", std::minus()), totals, sums);
  zip_with(std::multiplies(), differences,
           graph.add(on_rank(last_rank, from(std::views::iota(1L))))) |
      collect(experiment.results);
  sums | on_rank(last_rank, collect(experiment.sums));
  return graph;
}

Numbers expected_results(std::size_t ages) {
  Numbers results;
  for (long n = 0; std::cmp_less(n, ages); ++n) {
    results.push_back((((n % 4) * ((n * n) + n)) - (n * (n + 1) / 2)) * (n + 1));
  }
  return results;
}

/// Also checks that all ranks are told the same outcome.
SimulationResult run_scrambled(Experiment& experiment, unsigned seed) {
  std::mt19937 random(seed);
  Machine machine{.workers = std::vector<int>(1 + (random() % 6)), .jitter = 1ms, .seed = seed};
  std::ranges::generate(machine.workers, [&random] { return 1 + static_cast<int>(random() % 3); });
  machine.window = random() % 2 == 0 ? 1 + (random() % 5) : 1000;
  SimulationResult result =
      simulated(build(experiment, static_cast<Rank>(machine.workers.size() - 1)), machine,
                experiment.cancel.get_token());
  for (const detail::Outcome& outcome : result.outcomes) {
    CHECK(detail::pack(outcome).body == detail::pack(result.outcomes.front()).body);
  }
  return result;
}

}  // namespace

TEST_CASE("in any order of events, a run ends with the results of a plain loop") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Experiment experiment;
    CHECK(message_of(run_scrambled(experiment, seed)) == "no failure");
    CHECK(experiment.results == expected_results(length));
    CHECK(experiment.sums.size() == length);
  }
}

TEST_CASE("a seed gives the same run every time, and another seed another") {
  const auto elapsed = [](unsigned seed) {
    Experiment experiment;
    return run_scrambled(experiment, seed).report.elapsed;
  };
  const auto first = elapsed(1);
  CHECK(elapsed(1) == first);
  CHECK(elapsed(2) != first);
}

TEST_CASE("in any order of events, the first failure is reported and earlier ages complete") {
  const std::vector<std::string> nodes{"split", "square", "add", "total", "subtract"};
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Experiment experiment;
    std::set<std::pair<Age, std::size_t>> in_order;
    for (int fault = 0; fault < 3; ++fault) {
      // At these ages the split makes some parts.
      const Age age = (4 * (random() % 3)) + 1 + (random() % 3);
      const std::size_t node = random() % nodes.size();
      experiment.faults.emplace(nodes[node], age);
      in_order.emplace(age, node);
    }
    const auto [age, node] = *in_order.begin();
    const std::string message = message_of(run_scrambled(experiment, seed));
    CAPTURE(message);
    CHECK(message.starts_with("node \"" + nodes[node] + "\" failed at age " + std::to_string(age) +
                              " "));
    CHECK(experiment.results == expected_results(age));
    CHECK(experiment.sums.size() >= age);
  }
}

TEST_CASE("a cancellation at any moment leaves the sinks with whole ages") {
  unsigned cut_short = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    Experiment experiment{.cancel_at = seed / 2};
    const SimulationResult result = run_scrambled(experiment, seed);
    CHECK(message_of(result) == "no failure");
    CHECK(experiment.results == expected_results(experiment.results.size()));
    CHECK(experiment.results.size() + experiment.sums.size() == result.report.ages);
    CHECK((result.report.cancelled || experiment.results.size() == length));
    cut_short += experiment.sums.size() < length ? 1U : 0U;
  }
  CHECK(cut_short > seeds / 2);
}
