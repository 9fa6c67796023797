#include "plan/plan.hpp"
#include "predict/machine_file.hpp"
#include "trace/soundness.hpp"
#include "trace/traced.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::trace;

// The files in tests/stored are from the first release of each format, and are never made anew.

namespace {

std::filesystem::path stored(const char* name) {
  return std::filesystem::path(TAGFLOW_STORED) / name;
}

}  // namespace

TEST_CASE("traces of version 1 open whole") {
  // Ten items, of which the eighth waits for 200 ms, and two are filtered out, on 2 ranks.
  const TracedRun labelled = read_run(TraceBlocks(stored("labelled-1.trace")), 0);
  check_soundness(labelled);
  const Summary summary = summarise(labelled);
  CHECK(label_of(labelled, summary.slowest.front()) == "photo 7.jpg");
  CHECK(noted_time(labelled, summary.slowest.front(), NoteKind::wait) / 10'000'000 == 20);
  CHECK(std::ranges::count(labelled.notes, "parse", &Note::text) == 10);
  CHECK(summary.load.nodes[node_named(labelled, "drop")].skips == 2);
  CHECK(summary.passages.size() == 8);
  CHECK(summary.load.links.size() == 2);
  CHECK(!labelled.credit_waits.empty());
  CHECK(labelled.statuses.at(1).peak_memory_bytes > 1'000'000);

  const TracedRun tree = read_run(TraceBlocks(stored("tree-1.trace")), 0);
  check_soundness(tree);
  CHECK(firings_of(tree, "solve").size() == firings_of(tree, "divide").size() + 2);
  CHECK(std::ranges::count(tree.transfers, TransferKind::loan, &Transfer::kind) > 0);
}

TEST_CASE("a trace of version 1 with device work opens whole") {
  // Four items of 256 floats go through "add", of 5 launches, on rank 0 and "scale" on rank 1.
  const TracedRun run = read_run(TraceBlocks(stored("device-1.trace")), 0);
  check_soundness(run);
  const std::vector<DeviceLoad> devices = measure_devices(run);
  REQUIRE(devices.size() == 2);
  CHECK(run.devices[1].rank == 1);
  CHECK(devices[0].nodes.at(node_named(run, "add")).launches.count == 20);
  CHECK(devices[1].nodes.at(node_named(run, "scale")).launches.count == 4);
  for (const DeviceLoad& device : devices) {
    CHECK(device.all.uploads.amount == 4096);
    CHECK(device.all.downloads.amount == 4096);
  }
}

TEST_CASE("a plan and a machine file of version 1 open whole") {
  const detail::Plan plan = detail::parse_plan(read_file(stored("parts-1.plan")), "parts-1.plan");
  CHECK(plan.ranks == 2);
  CHECK(plan.nodes.at(2).name == "work");
  CHECK(plan.steps.size() == 8);
  CHECK(std::ranges::count(plan.steps, 1, &detail::Plan::Step::rank) == 2);

  const predict::MachineProfile machine = predict::read_machine_file(stored("machine-1.json"));
  CHECK(to_machine_text(machine) == read_file(stored("machine-1.json")));
}
