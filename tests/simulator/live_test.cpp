#include <doctest/doctest.h>

#include <algorithm>
#include <chrono>
#include <optional>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "simulator/timed_parts.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

/// The report of a paced source whose `items` each take `work` in a farm.
LiveReport run_farm(const Live& timing, int items, Duration work, const Machine& machine,
                    Deliveries& seen) {
  const auto program = pipeline(live(timing, numbers(items)), farm(taking(work)), noting(seen));
  return only_stream(simulated(program, machine));
}

}  // namespace

TEST_CASE("a paced source is called at its times, and a light load loses nothing") {
  Deliveries seen;
  const LiveReport report =
      run_farm({.deadline = 50ms, .period = 20ms}, 500, 10ms, ranks_of_one_worker(2), seen);
  CHECK(report.produced == 500);
  CHECK(report.delivered == 500);
  CHECK(report.late == 0);
  CHECK(report.p50_latency >= 10ms);
  CHECK(report.max_latency < 12ms);
  REQUIRE(seen.size() == 500);
  CHECK(std::chrono::abs(seen.back().time - seen.front().time - (499 * 20ms)) < 1ms);
}

TEST_CASE("a source's own period paces it, unless the timing gives another") {
  struct Sensor {
    int left = 10;
    static std::chrono::milliseconds period() { return 100ms; }
    std::optional<int> operator()() { return left-- > 0 ? std::optional(left) : std::nullopt; }
  };
  const auto length_with = [](const Live& timing) {
    const auto program = pipeline(live(timing, Sensor()), [](int /*item*/) {});
    return simulated(program, {}).report.elapsed / 1s;
  };
  CHECK(length_with({.deadline = 50ms}) == doctest::Approx(1.0).epsilon(0.01));
  CHECK(length_with({.deadline = 50ms, .period = 1s}) == doctest::Approx(10.0).epsilon(0.01));
}

TEST_CASE("under a soft deadline, late ages finish and are counted") {
  Deliveries seen;
  const LiveReport report =
      run_farm({.deadline = 5ms, .period = 10ms}, 1000, 25ms, {.workers = {4}}, seen);
  CHECK(seen.size() == 1000);
  CHECK(report.delivered == 1000);
  CHECK(report.late == 1000);
}

TEST_CASE("under a firm deadline, a late age is dropped and the rest of its work is skipped") {
  int parts_done = 0;
  const auto split = [](int item, int parts) { return std::vector(std::size_t(parts), item); };
  const auto compute = [&parts_done](int item) {
    simulate_work(item == 3 ? 20ms : 1ms);
    parts_done += item == 3 ? 1 : 0;
    return item;
  };
  const auto merge = [](const std::vector<int>& parts) { return parts.front(); };
  std::vector<std::optional<int>> first_sink;
  Deliveries second_sink;
  GraphBuilder graph;
  const auto results =
      graph.add(live(firm(50ms, 100ms), numbers(6))) | scm(10, split, compute, merge);
  results | [&first_sink](std::optional<int> item) { first_sink.push_back(item); };
  results | noting(second_sink);

  const LiveReport report = only_stream(simulated(graph, {}));
  CHECK(parts_done == 3);
  CHECK(first_sink == std::vector<std::optional<int>>{0, 1, 2, std::nullopt, 4, 5});
  CHECK(ages_of(second_sink) == std::vector<Age>{0, 1, 2, 4, 5});
  CHECK(report.drops.expired == 1);
  CHECK(report.dropped == 1);
}

TEST_CASE("a missed hard deadline fails the run, after the ages before it") {
  Deliveries seen;
  const auto work = [](int item) {
    simulate_work(item == 7 ? 60ms : 5ms);
    return item;
  };
  const Live timing{.deadline = 50ms, .strictness = Strictness::hard, .period = 100ms};
  const auto program =
      pipeline(live(timing, numbers(100)), farm(stage("work", work)), noting(seen));
  CHECK(message_of(simulated(program, {})) ==
        "node \"work\" failed at age 7 on rank 0: its age has missed a hard deadline of 50.0 ms by "
        "10.0 ms");
  CHECK(seen.size() == 7);
}

TEST_CASE("a live source never waits for a slow sink") {
  const auto slow_sink = [](int /*item*/, Firing& firing) { firing.sleep_for(100ms); };
  for (const std::size_t window : {std::size_t{1}, SIZE_MAX}) {
    const SimulationResult result =
        simulated(pipeline(live({.deadline = 250ms, .period = 1ms}, numbers(10'000)), slow_sink),
                  {.window = window});
    const LiveReport report = only_stream(result);
    CHECK(result.report.elapsed < 10.5s);
    CHECK(result.report.ages == 10'000);
    CHECK(report.delivered > 95);
    CHECK(report.delivered + report.dropped == 10'000);
    CHECK(report.p50_latency < 250ms);
  }
}

TEST_CASE("an age that has taken itermem's state finishes the body, however late") {
  int bodies_begun = 0;
  std::vector<int> counts;
  const auto begin = [&bodies_begun](std::pair<int, int> step) {
    ++bodies_begun;
    simulate_work(step.second % 5 == 2 ? 75ms : 1ms);
    return step;
  };
  const auto end = [](std::pair<int, int> step) { return std::pair(step.first + 1, step.first); };
  const auto program = pipeline(live(firm(50ms, 20ms), numbers(50)),
                                itermem(0, pipeline(begin, farm(end))), collect(counts));
  const LiveReport report = only_stream(simulated(program, {.workers = {2}}));
  CHECK(report.drops.expired >= 10);
  CHECK(counts.size() == report.delivered);
  REQUIRE(counts.size() > 10);
  // The last item is an easy one, and sees the state that all before it have left.
  CHECK(bodies_begun < 50);
  CHECK(counts.back() >= bodies_begun - 2);
  CHECK(std::ranges::adjacent_find(counts, std::greater_equal()) == counts.end());
}

TEST_CASE("a quick stream catches up after a hiccup without a loss") {
  const auto work = [](int item) {
    simulate_work(item == 500 ? 15ms : 100us);
    return item;
  };
  const auto program =
      pipeline(live(firm(50ms, 1ms), numbers(1000)), farm(work), [](int /*item*/) {});
  CHECK(only_stream(simulated(program, {})).delivered == 1000);
}

TEST_CASE("a slow rank gets no age while the fast one would be done sooner") {
  Deliveries seen;
  const Machine machine{.workers = {1, 1}, .slowdowns = {3, 1}};
  const LiveReport report = run_farm({.deadline = 50ms, .period = 12ms}, 1000, 10ms, machine, seen);
  CHECK(report.p50_latency < 15ms);
}

TEST_CASE("the earliest deadline goes first, also before work that has none") {
  Deliveries urgent;
  Deliveries patient;
  GraphBuilder graph;
  graph.add(live({.deadline = 200ms, .period = 50ms}, numbers(40))) | farm(in_steps(15, 1ms)) |
      noting(patient);
  graph.add(live({.deadline = 8ms, .period = 10ms}, numbers(200))) | farm(taking(2ms)) |
      noting(urgent);
  const auto bulk = pipeline(numbers(3000), farm(taking(1ms)), [](int /*item*/) {});

  const std::vector runs{laid_out(bulk, {}), laid_out(graph, {})};
  const Report report = simulate_together(runs, {}).back().report;
  CHECK(report.live[0].delivered == 40);
  CHECK(report.live[0].late == 0);
  CHECK(report.live[1].delivered == 200);
  CHECK(report.live[1].max_latency < 3.1ms);
}

TEST_CASE("kernels know how long they have, and whether they are still wanted") {
  std::vector<std::chrono::nanoseconds> left;
  std::vector<bool> wanted;
  const auto ask = [&](int item, Firing& firing) {
    for (const Duration step : {10ms, 50ms}) {
      simulate_work(step);
      left.emplace_back(std::chrono::round<std::chrono::milliseconds>(firing.time_left()));
      wanted.push_back(firing.is_wanted());
    }
    return item;
  };
  const auto ignore = [](int /*item*/) {};
  simulated(pipeline(live(firm(50ms, 1s), numbers(1)), ask, ignore), {});
  simulated(pipeline(live({.deadline = 50ms}, numbers(1)), ask, ignore), {});
  CHECK(left == std::vector<std::chrono::nanoseconds>{40ms, -10ms, 40ms, -10ms});
  CHECK(wanted == std::vector{true, false, true, true});
}

TEST_CASE("deadlines hold on hosts whose clocks differ and drift") {
  const Machine machine{.workers = {1, 1, 1},
                        .clock_errors = {{5h, 0}, {-1000h, 0.001}, {72h, -0.001}}};
  std::chrono::nanoseconds least = 1h;
  std::chrono::nanoseconds most = -1h;
  const auto ask = [&](int item, Firing& firing) {
    least = std::min(least, firing.time_left());
    most = std::max(most, firing.time_left());
    return item;
  };
  Deliveries seen;
  const auto program =
      pipeline(on_rank(1, live(firm(50ms, 100ms), numbers(1000))), on_rank(2, ask), noting(seen));
  CHECK(only_stream(simulated(program, machine)).delivered == 1000);
  CHECK(least > 48ms);
  CHECK(most <= 50ms);
}

TEST_CASE("no deadline runs while a sink is opening, and a long pause is no stall") {
  const auto open_slowly = [](Firing& firing) {
    firing.sleep_for(2s);
    return [](int /*item*/) {};
  };
  const Live timing{.deadline = 1ms, .strictness = Strictness::hard, .period = 5s};
  const auto program = pipeline(live(timing, numbers(3)), deferred(open_slowly));
  CHECK(only_stream(simulated(program, {})).delivered == 3);
}

TEST_CASE("a source that never pauses leaves the only worker some time for its ages") {
  Deliveries seen;
  const auto flood = [item = 0]() mutable {
    simulate_work(1ms);
    return ++item < 2000 ? std::optional(item) : std::nullopt;
  };
  simulated(pipeline(live({.deadline = 20ms}, flood), farm(taking(1ms)), noting(seen)), {});
  REQUIRE(!seen.empty());
  CHECK(seen.front().time < 100ms);
}

TEST_CASE("in any order of events, each item is either delivered or dropped") {
  for (std::uint64_t seed = 0; seed < 45; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const auto work = [&random](int item) {
      simulate_work(1us * (random() % 6000));
      return item;
    };
    const Machine machine{.workers = std::vector(1 + (seed % 3), 1 + static_cast<int>(seed % 2)),
                          .window = seed % 5 == 0 ? 1 + (seed % 4) : SIZE_MAX,
                          .jitter = 2ms,
                          .seed = seed};
    const auto count = [](std::pair<int, int> step) {
      return std::pair(step.first + 1, step.second);
    };
    Deliveries seen;
    GraphBuilder graph;
    const auto items = graph.add(live(firm(10ms + (1ms * (seed % 40)), 4ms), numbers(120)));
    auto results = items | farm(deadline(4ms, in_parts(3, work), work)) | itermem(0, count);
    zip_with([](int item, int /*result*/) { return item; }, items, std::move(results)) |
        unordered_farm(work) | noting(seen);

    const SimulationResult result = simulated(graph, machine);
    REQUIRE(message_of(result) == "no failure");
    const std::vector<LiveReport>& streams = result.report.live;
    REQUIRE(streams.size() == 2);
    CHECK(streams[0].produced == 120);
    CHECK(streams[0].delivered + streams[0].dropped == 120);
    CHECK(streams[1].delivered == streams[0].delivered);
    CHECK(streams[1].delivered + streams[1].dropped == streams[1].produced);
    CHECK(streams[1].delivered == seen.size());
  }
}

TEST_CASE("in any order of events, a failure in a live stream is what the run ends with") {
  for (std::uint64_t seed = 0; seed < 210; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    bool has_thrown = false;
    const auto work = [&](int item) {
      simulate_work(1us * (random() % 8000));
      has_thrown = has_thrown || item >= 10;
      return item < 10 ? item : throw std::runtime_error("broken");
    };
    const Live timing{.deadline = 3ms + (1ms * (seed % 30)),
                      .strictness = static_cast<Strictness>(seed % 3),
                      .period = 3ms,
                      .clock = seed % 2 == 0 ? std::optional(SharedClock{3ms}) : std::nullopt};
    const Machine machine{.workers = {1, 1, 1},
                          .window = seed % 7 < 2 ? 1 + (seed % 7) : SIZE_MAX,
                          .jitter = 2ms,
                          .seed = seed};
    const SimulationResult result = simulated(
        pipeline(on_rank(1, live(timing, numbers(40))), unordered_farm(work), [](int /*item*/) {}),
        machine);
    const std::string message = message_of(result);
    const bool may_succeed = !has_thrown && timing.strictness != Strictness::hard;
    CHECK((may_succeed ? message == "no failure" : message.starts_with("node ")));
  }
}
