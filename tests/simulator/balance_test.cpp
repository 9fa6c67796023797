#include <doctest/doctest.h>

#include "bench/balance/workloads.hpp"
#include "simulator/simulated.hpp"

using namespace tagflow;
using namespace tagflow::bench;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

/// How many ranks' worth of tasks of 1 ms got done.
template <class Workload>
double speed_of(Workload workload, int tasks, const Machine& machine) {
  int done = 0;
  const Task task = [](Firing& /*firing*/) { simulate_work(1ms); };
  const SimulationResult result = simulated(workload(tasks, task, done), machine);
  CHECK(done == tasks);
  return tasks * 1ms / result.report.elapsed;
}

}  // namespace

TEST_CASE("four serial stages gain from a second rank") {
  CHECK(speed_of(four_stages_of, 1000, ranks_of_one_worker(2)) > 1.9);
}

TEST_CASE("a slow rank gets only its share, also of the work in one age") {
  for (const std::vector<double>& slowdowns : {std::vector{1.0, 3.0}, std::vector{3.0, 1.0}}) {
    const Machine machine{.workers = {1, 1}, .slowdowns = slowdowns};
    const double capacity = 1 + (1.0 / 3);
    CHECK(speed_of(farm_of, 1000, machine) > 0.9 * capacity);
    CHECK(speed_of(list_of, 1000, machine) > 0.9 * capacity);
    CHECK(speed_of(tree_of, 1000, machine) > 0.9 * capacity);
  }
}

TEST_CASE("one age fills many ranks") {
  CHECK(speed_of(tree_of, 20'000, ranks_of_one_worker(64)) > 0.85 * 64);
  CHECK(speed_of(list_of, 5000, ranks_of_one_worker(8)) > 0.85 * 8);
}

TEST_CASE("work that is worth less than its bytes is hardly ever lent") {
  const auto lent_of_2000 = [](std::chrono::microseconds work) {
    const auto make = [](int /*n*/) { return std::vector(2000, Buffer(1'000'000)); };
    const auto compute = [work](const Buffer& /*part*/) {
      simulate_work(work);
      return 1;
    };
    const auto program =
        pipeline(from(std::vector{0}),
                 farm(pipeline(make, data_farm(stage("compute", compute), 0, std::plus()))),
                 [](int /*n*/) {});
    return std::ranges::min(firings(simulated(program, ranks_of_one_worker(2)).report, "compute"));
  };
  CHECK(lent_of_2000(100us) < 200);
  CHECK(lent_of_2000(10ms) > 800);
}

TEST_CASE("the parts that wait for a per_rank object go to other ranks") {
  const auto one_at_a_time = [](int tasks, const Task& task, int& done) {
    const auto split = [](int /*n*/, int parts) {
      return std::vector<int>(static_cast<std::size_t>(parts));
    };
    return pipeline(from(std::vector{0}),
                    scm(tasks, split, per_rank([task] { return counting<int>(task); }),
                        &std::vector<int>::size),
                    [&done](std::size_t count) { done = static_cast<int>(count); });
  };
  CHECK(speed_of(one_at_a_time, 1500, {.workers = {2, 2, 2}}) > 0.85 * 3);
}

TEST_CASE("a pinned stage is never lent") {
  const auto pinned_tree = [](int tasks, const Task& task, int& done) {
    return on_rank(0, tree_of(tasks, task, done));
  };
  CHECK(speed_of(pinned_tree, 100, ranks_of_one_worker(4)) <= 1);
}

TEST_CASE("a part that a borrower could not take in stays with its lender") {
  static const int answer = 1;
  const auto point = [](int /*n*/, int parts) {
    return std::vector(static_cast<std::size_t>(parts), &answer);
  };
  const auto compute = [](const int* part) {
    simulate_work(1ms);
    return *part;
  };
  const auto program = pipeline(from(std::vector{0}),
                                scm(50, point, stage("compute", compute), &std::vector<int>::size),
                                [](std::size_t /*n*/) {});
  CHECK(firings(simulated(program, ranks_of_one_worker(2)).report, "compute") ==
        std::vector<std::uint64_t>{50, 0});
}
