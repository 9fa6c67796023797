// What holds of deadlines and groups however fast the machine is. The simulator's tests have the
// rest.

#include <chrono>
#include <cmath>
#include <optional>
#include <thread>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

constexpr Live unhurried{.deadline = 1h, .strictness = Strictness::firm, .period = 200us};

int negated(int number) {
  return -number;
}

int until_unwanted(int number, Firing& firing) {
  while (firing.is_wanted()) {
    firing.sleep_for(200us);
  }
  return number;
}

auto twice_in_parts() {
  const auto split = [](int number, int /*parts*/) { return std::vector{number, number}; };
  return scm(2, split, std::identity(),
             [](const std::vector<int>& both) { return both[0] + both[1]; });
}

}  // namespace

TEST_CASE("each item of a live source is delivered at its own age, or counted as dropped") {
  for (const Live& timing :
       {unhurried, Live{.deadline = 1h}, Live{300us, Strictness::firm, 50us}}) {
    std::uint64_t delivered = 0;
    std::uint64_t absent = 0;
    const auto count = [&](std::optional<int> number, Firing& firing) {
      ++(number ? delivered : absent);
      CHECK(number.value_or(2 * firing.age()) == 2 * firing.age());
    };
    const Report report =
        runtime().run(pipeline(live(timing, from(count_to(200))), farm(twice_in_parts()), count));
    const LiveReport& stream = report.live.at(0);
    CHECK(report.ages == 200);
    CHECK(stream.produced == 200);
    CHECK(delivered == on_rank_0(stream.delivered));
    CHECK(absent == on_rank_0(stream.dropped));
  }
}

TEST_CASE("each item of a live source that blocks is accounted for" * doctest::test_suite("live")) {
  const auto camera = [next = 0]() mutable {
    std::this_thread::sleep_for(2ms);
    return next < 30 ? std::optional(next++) : std::nullopt;
  };
  std::vector<int> results;
  const Report report = runtime().run(
      pipeline(live({.deadline = 1h}, camera), farm(twice_in_parts()), collect(results)));
  CHECK(results.size() == on_rank_0(30 - report.live.at(0).dropped));
}

TEST_CASE("a paced source is never early") {
  const Live timing{.deadline = 1h, .period = 5ms};
  CHECK(from_rank_0(runtime().run(pipeline(live(timing, from(count_to(5))), ignore)).elapsed) >=
        20ms);
}

TEST_CASE("an age that is no longer wanted reaches no sink") {
  std::vector<int> results;
  const Report report =
      runtime().run(pipeline(live({2ms, Strictness::firm, 1ms}, from(count_to(5))),
                             farm(until_unwanted), collect(results)));
  CHECK(results.empty());
  CHECK(report.live.at(0).dropped == 5);
}

TEST_CASE("a missed hard deadline is an error on every rank") {
  const auto dawdle = [](int number, Firing& firing) {
    firing.sleep_for(3ms);
    return number;
  };
  const Error error = failure_of(
      pipeline(live({1ms, Strictness::hard, 1h}, endless_count()), farm(dawdle), ignore));
  CHECK(error.reason().starts_with("its age has missed a hard deadline of 1.00 ms by"));
  CHECK(error.tag() == Tag{.age = 0});
}

TEST_CASE("a live source that fails, or is cancelled between its calls, ends like any other") {
  const auto failing = [next = 0]() mutable { return std::optional(throw_on(30)(next++)); };
  CHECK(failure_of(pipeline(live(unhurried, failing), farm(negated), ignore)).tag() ==
        Tag{.age = 30});

  Run run =
      runtime().start(pipeline(live({.deadline = 1s, .period = 1h}, endless_count()), ignore));
  run.cancel();
  CHECK(run.wait().cancelled);
}

TEST_CASE("live streams can be zipped and expanded") {
  GraphBuilder graph;
  const auto fast = graph.add(live(unhurried, from(count_to(60))));
  const auto other = graph.add(from(count_to(40)));
  const auto both = [](int left, int right) { return std::vector{left, right}; };
  std::vector<int> results;
  zip_with(both, fast, other) | flat_map(std::identity()) | collect(results);
  const Report report = runtime().run(graph);
  CHECK(report.live.size() == 3);
  CHECK(report.live.at(2).produced == 2 * report.live.at(1).delivered);
  CHECK(results.size() == on_rank_0(report.live.at(2).delivered));
}

TEST_CASE("with time to spare, a deadline gives the best results, wherever it stands") {
  const auto doubled = deadline(1h, twice_in_parts(), negated);
  CHECK(results_of<int>(count_to(4), doubled) == on_rank_0(std::vector{0, 2, 4, 6}));
  const auto is_small = [](int number) { return number < 5; };
  CHECK(results_of<int>(std::vector{1, 3, 7}, loop_while(is_small, doubled)) ==
        on_rank_0(std::vector{8, 6, 7}));
  CHECK(call(runtime(), data_farm(doubled, 0, std::plus()), count_to(100)) == 9900);
}

TEST_CASE("a best result that never comes gives way to the fallback") {
  std::vector<int> results;
  const Report report = runtime().run(
      pipeline(from(count_to(4)), deadline(1ms, until_unwanted, negated), collect(results)));
  CHECK(results == on_rank_0(std::vector{0, -1, -2, -3}));
  CHECK(report.deadlines.at(0).fallbacks == 4);
}

TEST_CASE("the fallback's result goes on while the best is still being worked on" *
          doctest::skip(is_sequential())) {
  std::atomic<int> received = 0;
  const auto outlast = [&received](int number, Firing& firing) {
    while (received <= number) {
      firing.sleep_for(200us);
    }
    return number;
  };
  const auto receive = [&received](int /*number*/) { ++received; };
  runtime().run(pipeline(from(count_to(3)), on_rank(0, deadline(5ms, outlast, negated)), receive));
  CHECK(received == on_rank_0(3));
}

TEST_CASE("with no deadline, a kernel has all the time and is wanted") {
  const auto ask = [](int /*number*/, Firing& firing) {
    return firing.is_wanted() && firing.time_left() == std::chrono::nanoseconds::max();
  };
  CHECK(call(runtime(), ask, 0));
}

TEST_CASE("programs in groups give what they give alone, though one of them fails") {
  std::vector<int> results;
  Run failing =
      runtime().start(pipeline(endless_count(), farm(throw_on(50)), ignore), {"failing", 0.5});
  Run healthy = runtime().start(
      pipeline(from(count_to(500)), farm(twice_in_parts()), collect(results)), {"healthy", 0.5});
  CHECK(call(runtime(), negated, 1) == -1);
  CHECK_THROWS_AS(failing.wait(), Error);
  const GroupReport group = healthy.wait().groups.at(0);
  CHECK(results.size() == on_rank_0<std::size_t>(500));
  CHECK(group.name == "healthy");
  CHECK(group.feasible <= group.required);
}

TEST_CASE("times and shares that are out of range are refused") {
  const auto numbers = from(count_to(1));
  CHECK_THROWS_WITH_AS(live({}, numbers),
                       "a live source's deadline must be from 1 microsecond to 24 hours, not 0 s",
                       UsageError);
  CHECK_THROWS_AS(live({.deadline = 1s, .period = -1s}, numbers), UsageError);
  CHECK_THROWS_AS(live({.deadline = 1s, .clock = SharedClock()}, numbers), UsageError);
  CHECK_THROWS_AS(deadline(1s * std::nan(""), negated, negated), UsageError);
  CHECK_THROWS_AS(in_group({"", 0.5}, numbers), UsageError);
  CHECK_THROWS_AS(runtime().run(pipeline(numbers, ignore), {"greedy", 60}), UsageError);
}
