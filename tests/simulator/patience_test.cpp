#include <doctest/doctest.h>

#include <ranges>

#include "simulator/simulated.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

TEST_CASE("kernels that sleep or work for a minute raise no alarm, and idle ranks stay quiet") {
  const auto dawdle = [](int number, Firing& firing) {
    firing.sleep_for(60s);
    simulate_work(60s);
    return number;
  };
  const SimulationResult result = simulated(
      pipeline(from(std::vector{1}), farm(dawdle), [](int /*n*/) {}), ranks_of_one_worker(4));
  CHECK(message_of(result) == "no failure");
  CHECK(result.notices.empty());
  CHECK(result.report.elapsed > 120s);
  // Two answers a second to the stall detector, and little else.
  CHECK(result.messages.back().sent < 250);
}

TEST_CASE("a kernel that ignores a stop for half a second is named once, and waited for") {
  for (const std::chrono::milliseconds delay : {400ms, 3000ms}) {
    std::stop_source cancel;
    const auto ignore_stop = [&cancel, delay](int number, Firing& firing) {
      cancel.request_stop();
      firing.sleep_for(delay);
      return number;
    };
    std::vector<int> results;
    const SimulationResult result =
        simulated(pipeline(from(std::views::iota(7)), on_rank(1, stage("deaf", ignore_stop)),
                           collect(results)),
                  {.workers = {1, 1}, .window = 1}, cancel.get_token());
    CHECK(result.report.cancelled);
    CHECK(results == std::vector{7});
    const std::string notice =
        R"(waiting for node "deaf" at age 0 on rank 1, which goes on 0.5 s after the stop)";
    CHECK(result.notices == std::vector(delay > 500ms ? 1 : 0, notice));
  }
}

TEST_CASE("a failure that has to wait for a zip's other source is made known meanwhile") {
  GraphBuilder graph;
  const auto broken = []() -> std::optional<int> { throw std::runtime_error("no camera"); };
  const auto late = [](Firing& firing) {
    firing.sleep_for(5s);
    return std::optional(1);
  };
  auto frames = graph.add(broken);
  zip_with(std::plus(), std::move(frames), graph.add(late)) | [](int /*n*/) {};
  const SimulationResult result = simulated(graph, ranks_of_one_worker(2));
  CHECK(message_of(result).ends_with("no camera"));
  REQUIRE_FALSE(result.notices.empty());
  CHECK(result.notices.front() ==
        "waiting for the items that come before this: " + message_of(result));
}

TEST_CASE("a farm of kernels that sleep overlaps far more of them than it has workers") {
  const auto nap = [](int number, Firing& firing) {
    firing.sleep_for(100ms);
    return number;
  };
  const auto program = pipeline(from(std::views::iota(0, 200)), farm(nap), [](int /*n*/) {});
  CHECK(simulated(program, ranks_of_one_worker(2)).report.elapsed < 150ms);
}
