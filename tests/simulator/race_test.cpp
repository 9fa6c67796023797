#include <doctest/doctest.h>

#include <array>
#include <chrono>
#include <numeric>
#include <span>
#include <stdexcept>
#include <vector>

#include "simulator/timed_parts.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

constexpr int cheap_result = -1;

int cheaply(int /*item*/) {
  simulate_work(1ms);
  return cheap_result;
}

int slow_when_odd(int item) {
  simulate_work(item % 2 == 1 ? 80ms : 10ms);
  return item;
}

}  // namespace

TEST_CASE("a deadline gives the best result if that is in time, and else the fallback's on time") {
  Deliveries seen;
  const auto program = pipeline(live({.deadline = 1s, .period = 100ms}, numbers(20)),
                                deadline(30ms, slow_when_odd, cheaply), noting(seen));
  const Report report = simulated(program, {.workers = {2}}).report;
  REQUIRE(seen.size() == 20);
  for (const Delivery& delivery : seen) {
    const bool is_odd = delivery.age % 2 == 1;
    CHECK(delivery.item == (is_odd ? cheap_result : static_cast<int>(delivery.age)));
    CHECK(delivery.time - (delivery.age * 100ms) < (is_odd ? 30.1ms : 10.1ms));
  }
  CHECK(report.deadlines.front().best == 10);
  CHECK(report.deadlines.front().fallbacks == 10);
  CHECK(firings(report, "fallback").front() <= 11);
}

TEST_CASE("on one worker too, a best result that is late is not taken") {
  std::vector<int> results;
  simulated(pipeline(numbers(4), deadline(30ms, slow_when_odd, cheaply), collect(results)),
            {.window = 1});
  CHECK(results == std::vector{0, cheap_result, 2, cheap_result});
}

TEST_CASE("a side that has lost is told so, and the rest of its work is skipped") {
  int steps = 0;
  const auto refine = [&steps](int item, Firing& firing) {
    for (; firing.is_wanted(); ++steps) {
      CHECK(firing.time_left() <= 20ms);
      simulate_work(1ms);
    }
    return item;
  };
  std::vector<int> results;
  const auto best = pipeline(in_parts(100, refine), stage("polish", taking(1ms)));
  const Report report =
      simulated(pipeline(numbers(1), deadline(20ms, best, cheaply), collect(results)),
                {.workers = {1, 1}})
          .report;
  CHECK(results == std::vector{cheap_result});
  CHECK(steps > 20);
  CHECK(steps <= 41);
  CHECK(firings(report, "polish") == std::vector<std::uint64_t>{0, 0});
}

TEST_CASE("an overloaded stream keeps its frames by falling back") {
  const auto cheaper = [](int /*item*/) {
    simulate_work(6ms);
    return cheap_result;
  };
  const auto program = pipeline(live(firm(50ms, 10ms), numbers(2000)),
                                deadline(50ms, taking(15ms), cheaper), [](int /*item*/) {});
  const Report report = simulated(program, {}).report;
  CHECK(report.live.front().delivered > 1900);
  CHECK(report.deadlines.front().best > 500);
}

TEST_CASE("a loser may read a view of its item after the item's result has gone on") {
  using Whole = std::array<int, 4>;
  std::vector<int> read_late;
  const auto split = [](const Whole& whole, int /*parts*/) {
    return std::vector{std::span<const int>(whole)};
  };
  const auto straggle = [&read_late](std::span<const int> part, Firing& firing) {
    firing.sleep_for(1s);
    read_late.push_back(std::reduce(part.begin(), part.end()));
    CHECK(firing.tag().path.size() == 1);
    return 0;
  };
  const auto give_up = [](std::span<const int> /*part*/) { return 0; };
  const auto make = [](int item) { return Whole{item, item, item, item}; };
  const auto count = [](const std::vector<int>& all) { return static_cast<int>(all.size()); };
  Deliveries seen;
  simulated(pipeline(numbers(3), make, scm(1, split, deadline(1ms, straggle, give_up), count),
                     noting(seen)),
            {.window = 1});
  CHECK(seen.back().time < 10ms);
  CHECK(read_late == std::vector{0, 4, 8});
}

TEST_CASE("a failure on either side fails the run") {
  const auto refuse = [](int /*item*/) -> int { throw std::runtime_error("no"); };
  const auto ignore = [](int /*item*/) {};
  CHECK(message_of(simulated(pipeline(numbers(9), deadline(1s, refuse, cheaply), ignore), {})) ==
        "node \"best\" failed at age 0 on rank 0: no");
  CHECK(message_of(simulated(pipeline(numbers(9), deadline(1ms, taking(1s), refuse), ignore),
                             {})) == "node \"fallback\" failed at age 0 on rank 0: no");
}

TEST_CASE("deadlines nest, and the inner one ends with the outer") {
  std::vector<int> results;
  const auto middling = [](int /*item*/) { return -2; };
  const auto inner = deadline(20ms, slow_when_odd, middling);
  simulated(pipeline(numbers(2), deadline(50ms, inner, cheaply), collect(results)),
            {.workers = {3}, .window = 1});
  simulated(
      pipeline(numbers(2), deadline(5ms, pipeline(inner, taking(3ms)), cheaply), collect(results)),
      {.workers = {3}, .window = 1});
  CHECK(results == std::vector{0, -2, cheap_result, cheap_result});
}

TEST_CASE("a best that fails after it has lost still fails the run") {
  const auto fail_late = [](int /*item*/) -> int {
    simulate_work(50ms);
    throw std::runtime_error("no");
  };
  const auto program = pipeline(numbers(50), unordered_farm(deadline(10ms, fail_late, cheaply)),
                                [](int /*item*/) {});
  CHECK(message_of(simulated(program, {.workers = {2}, .window = 1})) ==
        "node \"best\" failed at age 0 on rank 0: no");
}

TEST_CASE("a best that stops by its time_left wins") {
  const auto refine = [](int item, Firing& firing) {
    while (firing.time_left() > 2ms) {
      simulate_work(1ms);
    }
    return item;
  };
  const auto program = pipeline(live(firm(50ms, 100ms), numbers(50)),
                                deadline(50ms, refine, cheaply), [](int /*item*/) {});
  CHECK(simulated(program, {.workers = {2}}).report.deadlines.front().best == 50);
}

TEST_CASE("a best that would cost an age its deadline is seldom tried, until items get easier") {
  const auto hard_at_first = [](int item) {
    simulate_work(item < 200 ? 100ms : 5ms);
    return item;
  };
  const auto program = pipeline(live(firm(50ms, 33ms), numbers(400)),
                                deadline(20ms, hard_at_first, cheaply), [](int /*item*/) {});
  const Report report = simulated(program, {}).report;
  CHECK(report.live.front().dropped < 30);
  CHECK(report.deadlines.front().best > 130);
}

TEST_CASE("the parts of a fallback that has lost are told so") {
  const auto wait_to_lose = [](int item, Firing& firing) {
    while (firing.is_wanted() && simulated_time() < 1s) {
      simulate_work(1ms);
    }
    return item;
  };
  const auto program = pipeline(numbers(1), deadline(1h, taking(5ms), in_parts(2, wait_to_lose)),
                                [](int /*item*/) {});
  CHECK(simulated(program, {.workers = {3}}).report.elapsed < 10ms);
}
