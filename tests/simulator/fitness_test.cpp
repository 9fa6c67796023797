// Nodes that only some ranks can fire.

#include <doctest/doctest.h>
#include <tagflow/fields.hpp>

#include <chrono>
#include <map>
#include <random>
#include <ranges>
#include <set>

#include "simulator/simulated.hpp"

namespace tagflow::testing {
namespace {

using namespace std::chrono_literals;

/// By the name of a node.
using UnfitRanks = std::map<std::string, std::set<Rank>>;

auto add_one(const char* name) {
  return stage(name, [](int number) {
    simulate_work(2ms);
    return number + 1;
  });
}

template <class Whole>
Report run_with(const UnfitRanks& unfit, Whole program, const Machine& machine) {
  detail::Graph graph = build_graph(std::move(program));
  for (const detail::NodeId node : graph.ids()) {
    const auto found = unfit.find(graph[node].name);
    for (const Rank rank : found != unfit.end() ? found->second : std::set<Rank>()) {
      graph.mark_unfit(node, rank, "it has no abacus");
    }
  }
  const SimulationResult result = simulated(detail::BuiltGraph{std::move(graph)}, machine);
  CHECK(message_of(result) == "no failure");
  for (const auto& [node, ranks] : unfit) {
    for (const Rank rank : ranks) {
      CHECK(firings(result.report, node)[static_cast<std::size_t>(rank)] == 0);
    }
  }
  return result.report;
}

std::vector<int> one_and_zeros(int number) {
  std::vector<int> parts(12);
  parts.front() = number;
  return parts;
}

TEST_CASE("no node ever fires on a rank that is unfit for it") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    UnfitRanks unfit;
    for (const char* node : {"first", "second", "part", "serial", "last"}) {
      for (auto count = random() % 5; count > 0; --count) {
        unfit[node].insert(static_cast<Rank>(random() % 5));
      }
    }
    std::vector<int> results;
    const auto twice = [](int number) { return std::vector{number, number}; };
    run_with(unfit,
             pipeline(from(std::views::iota(0, 10)),
                      farm(pipeline(add_one("first"), add_one("second"), one_and_zeros)),
                      data_farm(add_one("part"), 0, std::plus()), add_one("serial"),
                      flat_map(twice), farm(add_one("last")), collect(results)),
             {.workers = {1, 2, 1, 3, 1}, .jitter = 300us, .seed = seed});
    REQUIRE(results.size() == 20);
    for (int age = 0; const int result : results) {
      CHECK(result == (age++ / 2) + 16);
    }
  }
}

TEST_CASE("the fit ranks share a node's work, and the others borrow the rest") {
  const auto program = pipeline(from(std::views::iota(0, 400)),
                                farm(pipeline(add_one("plain"), add_one("special"))), [](int) {});
  const Report report = run_with({{"special", {0, 2}}}, program, ranks_of_one_worker(4));
  CHECK(firings(report, "special")[1] > 150);
  CHECK(firings(report, "special")[3] > 150);
  CHECK(firings(report, "plain")[0] > 50);
  CHECK(firings(report, "plain")[2] > 50);
}

TEST_CASE("the parts of one item are lent to a fit rank, past an idle one that is not") {
  const auto program = pipeline(from(std::vector(1, std::vector(100, 0))),
                                data_farm(add_one("part"), 0, std::plus()), [](int) {});
  const Report report = run_with({{"part", {1}}}, program, ranks_of_one_worker(3));
  CHECK(firings(report, "part")[0] > 30);
  CHECK(firings(report, "part")[2] > 30);
}

TEST_CASE("a live stream's ages go to fit ranks too") {
  const Live timing{.deadline = 50ms, .period = 1ms};
  const auto program =
      pipeline(live(timing, from(std::views::iota(0, 100))), farm(add_one("special")), [](int) {});
  const Report report = run_with({{"special", {0}}}, program, ranks_of_one_worker(4));
  CHECK(report.live.front().delivered == 100);
}

TEST_CASE("so do the items that fields give") {
  fields::FieldProgram program;
  const auto numbers = program.field<int>("numbers");
  const auto inlet = program.kernel("Take")
                         .take<int>()
                         .store(numbers(fields::variables::a))
                         .body([](int item, int& number) { number = item; });
  const auto outlet =
      program.kernel("Give").fetch(numbers(fields::variables::a)).give([](int number) {
        return number;
      });
  int total = 0;
  run_with({{"special", {0, 1}}},
           pipeline(from(std::views::iota(0, 100)), as_stage(std::move(program), inlet, outlet),
                    farm(add_one("special")), fold(total, std::plus())),
           ranks_of_one_worker(3));
  CHECK(total == 5050);
}

TEST_CASE("nodes that must share a rank are refused if none suits them all") {
  const auto body = loop_while([](int number) { return number < 3; },
                               pipeline(add_one("left"), add_one("right")));
  CHECK_THROWS_WITH(
      run_with({{"left", {0}}, {"right", {1, 2}}}, pipeline(from(std::vector{0}), body, [](int) {}),
               ranks_of_one_worker(3)),
      doctest::Contains(R"("left" must be on rank 1 or 2 and node "right" on rank 0)"));
}

}  // namespace
}  // namespace tagflow::testing
