#include <doctest/doctest.h>

#include <chrono>
#include <optional>
#include <random>
#include <utility>
#include <vector>

#include "simulator/timed_parts.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

TEST_CASE("at twice the load, most of the capacity goes to ages that are in time") {
  struct Case {
    Machine machine;
    Duration work;
    bool is_serial = false;
    double least_useful = 0.85;
  };
  const std::vector<Case> cases{
      {{.workers = {1}}, 10ms},
      {{.workers = {1, 1}}, 2ms},
      {{.workers = {1, 1}}, 10ms},
      // So long a kernel on its only worker keeps rank 0 from its source and sink.
      {{.workers = {1, 1}}, 15ms, false, 0.8},
      {{.workers = {4, 4}}, 20ms},
      {{.workers = std::vector(16, 4)}, 20ms},
      {{.workers = {1, 1}, .slowdowns = {1, 3}}, 8ms},
      {{.workers = {2, 2}}, 10ms, true},
      {{.workers = {2, 2}}, 20ms, true}};
  for (const Case& one : cases) {
    const double capacity = one.is_serial ? 1 : capacity_of(one.machine);
    CAPTURE(capacity);
    CAPTURE(one.work / 1ms);
    std::mt19937 random(1);
    const auto work = [&](int item) {
      simulate_work(one.work * (800 + (random() % 401)) / 1000);
      return item;
    };
    const int items = 2000 + (200 * static_cast<int>(capacity));
    const auto camera = live(firm(50ms, one.work / (2.03 * capacity)), numbers(items));
    Deliveries seen;
    const SimulationResult result =
        one.is_serial ? simulated(pipeline(camera, work, noting(seen)), one.machine)
                      : simulated(pipeline(camera, farm(work), noting(seen)), one.machine);
    const LiveReport report = only_stream(result);
    const double useful = static_cast<double>(seen.size()) * one.work / result.report.elapsed;
    CHECK(useful / capacity > one.least_useful);
    CHECK(report.delivered == seen.size());
    CHECK(report.delivered + report.dropped == items);
    CHECK(report.max_latency <= 50.1ms);
  }
}

TEST_CASE("a soft stream that is overloaded does not queue up") {
  Deliveries seen;
  const auto camera = live({.deadline = 50ms, .period = 2ms}, numbers(5000));
  const LiveReport report = only_stream(
      simulated(pipeline(camera, farm(taking(10ms)), noting(seen)), ranks_of_one_worker(2)));
  CHECK(report.delivered > 0.9 * 2000);
  CHECK(report.late < report.delivered / 20);
}

TEST_CASE("a source keeps to what the streams behind it can carry") {
  const auto in_eight = [](int item) { return std::vector(8, item); };
  const auto program = pipeline(live(firm(50ms, 10ms), numbers(2000)), flat_map(in_eight),
                                farm(taking(5ms)), [](int /*part*/) {});
  const Report report = simulated(program, {.workers = {2}}).report;
  CHECK(report.live.at(0).delivered > 850);
  CHECK(report.live.at(1).delivered >= 8 * report.live.at(0).delivered);
}

TEST_CASE("overloaded cameras on one clock leave out the same slots") {
  Live timing = firm(100ms, 10ms);
  timing.clock = SharedClock{10ms};
  Deliveries pairs;
  GraphBuilder graph;
  auto left = graph.add(live(timing, numbers(2000))) | in_steps(4, 4500us);
  auto right = graph.add(live(timing, numbers(2000))) | in_steps(4, 5500us);
  zip_with([](int item, int /*same*/) { return item; }, std::move(left), std::move(right)) |
      noting(pairs);
  simulated(graph, {.workers = {2}});
  CHECK(pairs.size() > 850);
}

TEST_CASE("what a stage makes up for a dropped age takes no time from the others") {
  const auto fill_in = [](std::optional<int> item) { return item.value_or(0); };
  const auto program = pipeline(live(firm(50ms, 5ms), numbers(2000)), fill_in, farm(taking(10ms)),
                                [](int /*item*/) {});
  CHECK(only_stream(simulated(program, {})).delivered > 850);
}

TEST_CASE("a source that is slower than its period goes at its own pace") {
  const auto program = pipeline(live(firm(50ms, 10ms),
                                     [item = 0]() mutable {
                                       simulate_work(15ms);
                                       return item < 500 ? std::optional(item++) : std::nullopt;
                                     }),
                                [](int /*item*/) {});
  CHECK(only_stream(simulated(program, {.workers = {2}})).delivered > 490);
}
