#include <doctest/doctest.h>

#include <algorithm>
#include <ranges>
#include <utility>
#include <vector>

#include "simulator/simulated.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

/// The messages that rank 0 sends, for each of so many items that a stage on rank 1 works on.
double messages_an_item(int items, std::chrono::nanoseconds work) {
  const auto compute = [work](int number) {
    simulate_work(work);
    return number;
  };
  const SimulationResult result = simulated(
      pipeline(from(std::views::iota(0, items)), on_rank(1, farm(compute)), [](int /*number*/) {}),
      ranks_of_one_worker(2));
  return static_cast<double>(result.messages.front().sent) / items;
}

}  // namespace

TEST_CASE("quick items share a message, and slow ones do not") {
  CHECK(messages_an_item(50'000, 100ns) < 0.01);
  CHECK(messages_an_item(100, 5ms) >= 1);
}

TEST_CASE("only a few quick items are made ahead of a slow sink") {
  int made = 0;
  int most_ahead = 0;
  const auto count = [&made] { return made < 200 ? std::optional(made++) : std::nullopt; };
  const auto write = [&](int number) {
    most_ahead = std::max(most_ahead, made - number);
    simulate_work(5ms);
  };
  simulated(pipeline(count, farm(std::identity()), write), Machine{.workers = {2}});
  // One for each serial node, and the rank's credits.
  CHECK(most_ahead <= 2 + 5);
}

TEST_CASE("items that wait do not hold each other up in a batch of quick ones") {
  constexpr int items = 20'000;
  constexpr int wait_every = 20;
  const auto fetch = [](int number, Firing& firing) {
    if (number % wait_every == 0) {
      firing.sleep_for(10ms);
    }
    return number;
  };
  const auto program =
      pipeline(from(std::views::iota(0, items)), farm(fetch), [](int /*number*/) {});
  CHECK(simulated(program, Machine{.workers = {1}}).report.elapsed < items / wait_every * 10ms / 8);
}

TEST_CASE("when quick items turn slow, their batches are shared out") {
  constexpr int quick_items = 20'000;
  constexpr int slow_items = 400;
  const auto compute = [](int number) {
    simulate_work(number < quick_items ? 0ms : 10ms);
    return number;
  };
  const auto program = pipeline(from(std::views::iota(0, quick_items + slow_items)), farm(compute),
                                [](int /*number*/) {});
  for (const Machine& machine : {Machine{.workers = {4}}, ranks_of_one_worker(4)}) {
    CHECK(slow_items * 10ms / simulated(program, machine).report.elapsed > 0.85 * 4);
  }
}

TEST_CASE("a few slow leaves among many quick ones are not kept from other workers") {
  using Span = std::pair<int, int>;
  constexpr int leaves = 20'000;
  constexpr int slow_every = 100;
  const auto tree =
      task_farm([](Span span) { return span.second - span.first == 1; },
                [](Span span) {
                  simulate_work(span.first % slow_every == slow_every - 1 ? 20ms : 0ms);
                  return 1;
                },
                [](Span span) {
                  const int middle = (span.first + span.second) / 2;
                  return std::vector<Span>{{span.first, middle}, {middle, span.second}};
                },
                [](const std::vector<int>& counts) { return counts[0] + counts[1]; });
  const auto program = pipeline(from(std::vector{Span(0, leaves)}), tree, [](int /*count*/) {});
  const auto elapsed = simulated(program, Machine{.workers = {4}}).report.elapsed;
  CHECK(leaves / slow_every * 20ms / elapsed > 0.85 * 4);
}
