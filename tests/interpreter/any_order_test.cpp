#include <doctest/doctest.h>

#include <algorithm>
#include <numeric>
#include <set>
#include <stdexcept>

#include "interpreter/shuffled_driver.hpp"
#include "support/graphs.hpp"

using namespace tagflow;
using namespace tagflow::detail;
using namespace tagflow::testing;

namespace {

constexpr long length = 40;
constexpr unsigned seeds = 300;

struct Experiment {
  std::set<std::pair<std::string, Age>> faults{};
  Numbers results{};
  Numbers sums{};
  /// The most ages that were ever between the source and the slower sink.
  long most_in_flight = 0;
};

/// A graph with a join inside a context, a join of ages, a serial stage, and sinks on two ranks.
Graph build(Experiment& experiment, Rank last_rank) {
  Graph graph;
  const auto add = [&](const char* name, NodeKind kind, const std::vector<NodeId>& producers,
                       const std::function<Numbers(const Numbers&)>& function) {
    const auto kernel = [&experiment, name, function](const Numbers& inputs, Firing& firing) {
      if (experiment.faults.contains({name, firing.age()})) {
        throw std::runtime_error("planted");
      }
      return function(inputs);
    };
    return graph.add(number_node(name, kind, producers, kernel));
  };
  const NodeId count =
      add("count", NodeKind::serial, {}, [&experiment, next = 0L](const Numbers& /*in*/) mutable {
        const auto retired = std::min(std::ssize(experiment.results), std::ssize(experiment.sums));
        experiment.most_in_flight = std::max(experiment.most_in_flight, next + 1 - retired);
        return next < length ? Numbers{next++} : Numbers{};
      });
  const NodeId split = add("split", NodeKind::scatter, {count}, [](const Numbers& in) {
    return Numbers(static_cast<std::size_t>(in[0] % 4), in[0]);
  });
  const NodeId square = add("square", NodeKind::apply, {split},
                            [](const Numbers& in) { return Numbers{in[0] * in[0]}; });
  const NodeId both = add("add", NodeKind::apply, {square, split},
                          [](const Numbers& in) { return Numbers{in[0] + (2 * in[1])}; });
  const NodeId total = add("total", NodeKind::gather, {both}, [](const Numbers& in) {
    return Numbers{std::reduce(in.begin(), in.end())};
  });
  const NodeId sum = add("sum", NodeKind::serial, {count},
                         [sum = 0L](const Numbers& in) mutable { return Numbers{sum += in[0]}; });
  const NodeId subtract = add("subtract", NodeKind::apply, {total, sum},
                              [](const Numbers& in) { return Numbers{in[0] - in[1]}; });
  graph.add(number_sink(subtract, &experiment.results));
  Node second_sink = number_sink(sum, &experiment.sums);
  second_sink.pin = last_rank;
  graph.add(std::move(second_sink));
  return graph;
}

Numbers expected_results(std::size_t ages) {
  Numbers results;
  for (long n = 0; std::cmp_less(n, ages); ++n) {
    results.push_back(((n % 4) * ((n * n) + (2 * n))) - (n * (n + 1) / 2));
  }
  return results;
}

Cluster random_cluster(std::mt19937& random) {
  Cluster cluster{.workers = std::vector<int>(1 + (random() % 6))};
  std::ranges::generate(cluster.workers, [&random] { return 1 + static_cast<int>(random() % 3); });
  cluster.window = random() % 2 == 0 ? 1 + (random() % 5) : 1000;
  return cluster;
}

/// Runs to the end, and returns the outcome, which all ranks must share.
Outcome run_shuffled(Experiment& experiment, std::mt19937& random, long cancel_at_step = -1) {
  const Cluster cluster = random_cluster(random);
  const auto last_rank = static_cast<Rank>(cluster.workers.size() - 1);
  ShuffledDriver driver(cluster, [&](Rank /*rank*/) { return build(experiment, last_rank); });
  for (long step = 0; driver.step(random); ++step) {
    if (step == cancel_at_step) {
      driver.cancel(last_rank);
    }
  }
  const Outcome outcome = driver.outcomes().front().value_or(Outcome());
  for (const std::optional<Outcome>& other : driver.outcomes()) {
    REQUIRE((other && pack(*other).body == pack(outcome).body));
  }
  CHECK((outcome.failure || std::cmp_less_equal(experiment.most_in_flight, cluster.window)));
  return outcome;
}

std::string message_of(const Outcome& outcome) {
  return outcome.failure ? outcome.failure->message : "no failure";
}

}  // namespace

TEST_CASE("in any order of events, a run ends with the results of a plain loop") {
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Experiment experiment;
    const Outcome outcome = run_shuffled(experiment, random);
    CHECK(message_of(outcome) == "no failure");
    CHECK(outcome.ages == length);
    CHECK(experiment.results == expected_results(length));
    CHECK(experiment.sums.size() == length);
  }
}

TEST_CASE("in any order of events, the first failure is reported and earlier ages complete") {
  const std::vector<std::string> nodes{"count", "split", "square",  "add",
                                       "total", "sum",   "subtract"};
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
    const std::string message = message_of(run_shuffled(experiment, random));
    CAPTURE(message);
    CHECK(message.starts_with("node \"" + nodes[node] + "\" failed at age " + std::to_string(age) +
                              " "));
    CHECK(experiment.results == expected_results(age));
    CHECK(experiment.sums.size() >= age);
  }
}

TEST_CASE("a cancellation at any moment leaves both sinks with the same whole ages") {
  unsigned cut_short = 0;
  for (unsigned seed = 0; seed < seeds; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Experiment experiment;
    const Outcome outcome = run_shuffled(experiment, random, seed);
    CHECK(experiment.results == expected_results(outcome.ages));
    CHECK(experiment.sums.size() == outcome.ages);
    CHECK((outcome.cancelled || outcome.ages == length));
    cut_short += outcome.ages < length ? 1 : 0;
  }
  CHECK(cut_short > seeds / 2);
}
