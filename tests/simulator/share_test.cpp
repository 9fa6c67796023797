#include <doctest/doctest.h>

#include <array>
#include <chrono>
#include <climits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "simulator/timed_parts.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

/// Counts the work that its tasks have done between two times, in seconds of a fast worker.
class Tab {
 public:
  Tab(Duration from, Duration until) : from_(from), until_(until) {}

  auto task(Duration work) {
    return [this, work](int item) {
      simulate_work(work);
      done_ += simulated_time() > from_ && simulated_time() <= until_ ? work : Duration();
      return item;
    };
  }

  double share_of(const Machine& machine) const {
    return std::chrono::duration<double>(done_) / (until_ - from_) / capacity_of(machine);
  }

 private:
  Duration from_;
  Duration until_;
  Duration done_{};
};

template <class Body>
auto endless(const Group& group, Body body) {
  return pipeline(in_group(group, numbers(INT_MAX)), std::move(body), [](int /*item*/) {});
}

void check_near(double share, double expected) {
  CHECK(share > expected - 0.03);
  CHECK(share < expected + 0.03);
}

}  // namespace

TEST_CASE("groups of 60, 30 and 10% get their shares, also where a rank is three times slower") {
  const std::vector<Machine> machines{{.workers = {1}},
                                      {.workers = {1, 1}},
                                      {.workers = {1, 1}, .slowdowns = {1, 3}},
                                      {.workers = {1, 1}, .slowdowns = {3, 1}},
                                      {.workers = {2, 4, 1, 2}, .slowdowns = {1, 1, 1, 3}},
                                      {.workers = std::vector(6, 2), .slowdowns = {1, 3}}};
  const std::array<Group, 3> groups{{{"large", 0.6}, {"middle", 0.3}, {"small", 0.1}}};
  const std::array<Duration, 3> tasks{2ms, 5ms, 11ms};
  for (const Machine& machine : machines) {
    CAPTURE(capacity_of(machine));
    std::vector tabs(3, Tab(0s, 4s));
    std::vector<detail::SimulatedRun> runs;
    runs.reserve(3);
    for (std::size_t i = 0; i < 3; ++i) {
      runs.push_back(
          laid_out(endless(groups.at(i), farm(tabs[i].task(tasks.at(i)))), machine, 0s, 4s));
    }
    const std::vector<SimulationResult> results = simulate_together(runs, machine);
    for (std::size_t i = 0; i < 3; ++i) {
      const GroupReport& report = results[i].report.groups.at(0);
      check_near(tabs[i].share_of(machine), groups.at(i).share);
      check_near(report.obtained, groups.at(i).share);
      check_near(report.feasible, groups.at(i).share);
      CHECK(report.required == groups.at(i).share);
    }
  }
}

TEST_CASE("a group that can use only one rank gets its share there, and the others give way") {
  const Machine machine = ranks_of_one_worker(4);
  Tab pinned(0s, 4s);
  Tab free(0s, 4s);
  GraphBuilder graph;
  graph.add(endless({"pinned", 0.2}, on_rank(2, farm(pinned.task(2ms)))));
  graph.add(endless({"free", 0.8}, farm(free.task(2ms))));
  simulate_together(std::vector{laid_out(graph, machine, 0s, 4s)}, machine);
  check_near(pinned.share_of(machine), 0.2);
  check_near(free.share_of(machine), 0.8);
}

TEST_CASE("a group whose work is all in one age gets its share of ranks that are never idle") {
  const Machine machine = ranks_of_one_worker(4);
  Tab parts(0s, 2s);
  Tab ages(0s, 2s);
  const auto one_age = pipeline(in_group({"parts", 0.7}, numbers(1)),
                                in_parts(4000, parts.task(2ms)), [](int /*item*/) {});
  simulate_together(
      std::vector{laid_out(one_age, machine),
                  laid_out(endless({"ages", 0.3}, farm(ages.task(2ms))), machine, 0s, 2s)},
      machine);
  check_near(parts.share_of(machine), 0.7);
}

TEST_CASE("share that a group cannot use is lent, and is not feasible") {
  const Machine machine{.workers = {4}};
  Tab serial(0s, 4s);
  Tab greedy(0s, 4s);
  const std::vector runs{
      laid_out(endless({"serial", 0.6}, serial.task(2ms)), machine, 0s, 4s),
      laid_out(endless({"greedy", 0.1}, farm(greedy.task(2ms))), machine, 0s, 4s)};
  const std::vector<SimulationResult> results = simulate_together(runs, machine);
  check_near(serial.share_of(machine), 0.25);
  check_near(greedy.share_of(machine), 0.75);
  CHECK(results[0].report.groups[0].feasible < 0.6);
  check_near(results[0].report.groups[0].obtained, 0.25);
  check_near(results[1].report.groups[0].feasible, 0.1);
  check_near(results[1].report.groups[0].obtained, 0.75);
}

TEST_CASE("a program that starts later gets its share from then on, and no more") {
  const Machine machine = ranks_of_one_worker(2);
  Tab early(3s, 6s);
  Tab late(3s, 6s);
  const auto ungrouped = pipeline(numbers(INT_MAX), farm(early.task(2ms)), [](int /*item*/) {});
  simulate_together(
      std::vector{laid_out(ungrouped, machine, 0s, 6s),
                  laid_out(endless({"late", 0.25}, farm(late.task(2ms))), machine, 3s, 6s)},
      machine);
  check_near(early.share_of(machine), 0.75);
  check_near(late.share_of(machine), 0.25);
}

TEST_CASE("programs of one group take turns") {
  const Machine machine = ranks_of_one_worker(2);
  Tab first(1s, 3s);
  Tab second(1s, 3s);
  simulate_together(
      std::vector{laid_out(endless({"both", 1}, farm(first.task(2ms))), machine, 0s, 3s),
                  laid_out(endless({"both", 1}, farm(second.task(2ms))), machine, 1s, 3s)},
      machine);
  check_near(first.share_of(machine), 0.5);
  check_near(second.share_of(machine), 0.5);
}

TEST_CASE("a live group within its share is in time, whatever the others want") {
  const Machine machine = ranks_of_one_worker(2);
  Tab bulk(0s, 4s);
  const auto camera = pipeline(in_group({"camera", 0.3}, live(firm(50ms, 33ms), numbers(120))),
                               farm(in_steps(4, 4ms)), [](int /*item*/) {});
  const std::vector runs{laid_out(endless({"bulk", 0.7}, farm(bulk.task(3ms))), machine, 0s, 4s),
                         laid_out(camera, machine)};
  const SimulationResult result = simulate_together(runs, machine).back();
  CHECK(only_stream(result).delivered == 120);
  check_near(bulk.share_of(machine), 0.76);
}

TEST_CASE("one group's failure leaves the others of its program running") {
  const auto fail = [](int item) { return item < 5 ? item : throw std::runtime_error("broken"); };
  Deliveries same_group;
  Deliveries other_group;
  GraphBuilder graph;
  graph.add(endless({"failing", 0.5}, stage("check", fail)));
  graph.add(in_group({"failing", 0.5}, numbers(1000))) | taking(1ms) | noting(same_group);
  graph.add(in_group({"healthy", 0.5}, numbers(1000))) | taking(1ms) | noting(other_group);
  const SimulationResult result = simulated(graph, {.workers = {2}});
  CHECK(message_of(result) == "node \"check\" failed at age 5 on rank 0: broken");
  CHECK(result.notices == std::vector{"the other groups go on after this: " + message_of(result)});
  CHECK(same_group.size() < 100);
  CHECK(other_group.size() == 1000);
}

TEST_CASE("shares that do not fit together are refused, and what runs goes on") {
  const auto message_beside_half = [](const Group& group) {
    const std::vector runs{laid_out(endless({"half", 0.5}, taking(1ms)), {}, 0s, 1s),
                           laid_out(endless(group, taking(1ms)), {}, 10ms, 20ms)};
    const std::vector<SimulationResult> results = simulate_together(runs, {});
    CHECK(results.front().report.elapsed >= 1s);
    return message_of(results.back());
  };
  CHECK(message_beside_half({"more", 0.6}) ==
        R"(the groups' shares add up to more than 1: "half" 0.5, "more" 0.6)");
  CHECK(message_beside_half({"half", 0.4}) ==
        R"(group "half" is running with a share of 0.5, and cannot also have 0.4)");
  CHECK(message_beside_half({"other half", 0.5}) == "no failure");
}

TEST_CASE("a run that is refused makes no claim") {
  const std::vector runs{laid_out(endless({"first", 0.6}, taking(1ms)), {}, 0s, 1s),
                         laid_out(endless({"refused", 0.6}, taking(1ms)), {}),
                         laid_out(endless({"third", 0.3}, taking(1ms)), {}, 0s, 1s)};
  CHECK(message_of(simulate_together(runs, {}).back()) == "no failure");
}

TEST_CASE("a group of quick tasks gets its share beside one of very long ones") {
  const Machine machine{.workers = {2, 2, 2}, .slowdowns = {1, 3}};
  Tab quick(0s, 4s);
  Tab slow(0s, 4s);
  simulate_together(
      std::vector{laid_out(endless({"quick", 0.7}, farm(quick.task(500us))), machine, 0s, 4s),
                  laid_out(endless({"slow", 0.3}, farm(slow.task(20ms))), machine, 0s, 4s)},
      machine);
  check_near(quick.share_of(machine), 0.7);
}
