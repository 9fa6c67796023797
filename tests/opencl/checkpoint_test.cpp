#include <tagflow/graph/offloading.hpp>

#include "checkpoints/checkpoint_file.hpp"
#include "simulator/resuming.hpp"
#include "support/temporary_folder.hpp"
// After this, `detail` would be ambiguous there.
#include "opencl/models.hpp"

namespace tagflow::testing {
namespace {

/// "total" is fed back to itself, and "pair" adds the total before to this one.
MetaPipeline totals_in_pairs() {
  return {.name = "totals in pairs",
          .stages = {{sum("total")}, {sum("pair")}},
          .entrances = {"total.a"},
          .intermediates = {{"total.total", "pair.a"}},
          .init_once = {{.from = "total.total", .to = "total.b", .values = {1000}},
                        {.from = "total.total", .to = "pair.b", .values = {7}}},
          .exits = {"pair.total"}};
}

constexpr int row_count = 14;

/// The others leave their ages without an item.
bool is_kept(const Row& row) {
  return row.front() % 400 != 200;
}

tagflow::detail::Graph log_totals_in_pairs(Log& log) {
  const auto take_a_while = [](Row row) {
    simulate_work(std::chrono::milliseconds(20));
    return row;
  };
  const auto spell = [](const Numbers& numbers) { return std::to_string(numbers.view().back()); };
  auto graph =
      build_graph(pipeline(from(make_rows(row_count, 3)), farm(take_a_while), filter(is_kept),
                           flow<int>(totals_in_pairs()), spell, collect(log)));
  // A Runtime would do this in its roll call.
  for (const auto node : graph.ids()) {
    if (graph[node].requirement) {
      REQUIRE(!graph[node].requirement->meet(0));
    }
  }
  return graph;
}

Log work_out_totals_in_pairs() {
  Log log;
  int total = 1000;
  int before = 7;
  for (const Row& row : make_rows(row_count, 3)) {
    if (is_kept(row)) {
      total += row.back();
      log.push_back(std::to_string(total + std::exchange(before, total)));
    }
  }
  return log;
}

// It has a simulator of its own, which needs a device in this process.
TEST_CASE("a meta-pipeline resumes with what is fed back and delayed" *
          doctest::skip(!is_simulated())) {
  const Log expected = work_out_totals_in_pairs();
  std::size_t kills = 0;
  for (std::size_t machine = 0; machine < 4; ++machine) {
    const Leg whole = run_leg(log_totals_in_pairs, machine_number(machine));
    CHECK(whole.log == expected);
    for (const auto& checkpoint : whole.checkpoints) {
      CHECK(finish_from(log_totals_in_pairs, checkpoint, ++kills) == expected);
    }
  }
  CHECK(kills >= 4);

  for (std::size_t events = 0;; events += 7) {
    const Leg stopped = run_leg(log_totals_in_pairs, machine_number(events, events));
    REQUIRE(message_of(stopped.result) == "no failure");
    if (!stopped.result.report.cancelled) {
      CHECK(events >= 30);
      break;
    }
    CHECK(finish_from(log_totals_in_pairs, stopped.checkpoints.back(), events) == expected);
  }
}

// It was made by the simulator, at age 7.
TEST_CASE("a checkpoint of version 1 resumes a meta-pipeline" * doctest::skip(!is_simulated())) {
  const TemporaryFolder folder;
  std::filesystem::copy_file(TAGFLOW_CHECKOUT "/tests/stored/totals-1.checkpoint", folder / "ck");
  const auto stored = tagflow::detail::CheckpointFile(folder / "ck", "", {}).contents();
  REQUIRE(stored.runs.size() == 1);
  const Leg leg = run_leg(log_totals_in_pairs, machine_number(0), stored.runs.at(0).snapshots);
  CHECK(leg.log == work_out_totals_in_pairs());
  CHECK(leg.result.report.ages == row_count - 7);
}

}  // namespace
}  // namespace tagflow::testing
