// How fields spread over ranks, in the simulator's time.

#include <doctest/doctest.h>
#include <tagflow/fields.hpp>

#include <chrono>

#include "simulator/simulated.hpp"

namespace tagflow::testing {
namespace {

using namespace fields;
using namespace fields::variables;
using namespace std::chrono_literals;

constexpr int rows = 240;
constexpr int columns = 4096;
constexpr int steps = 20;

/// Each row takes 100 µs an age, and 16 KiB.
FieldProgram iterated_stencil() {
  FieldProgram program;
  const auto cells =
      program.field<int, 2>("cells", {.extents = {rows, columns}, .ending = Ending::all});
  const auto seeds = program.field<int, 1>("seeds", {.extents = {rows}, .ages = 0});
  program.kernel("Seed").store(seeds[y]).body([](int& /*zero*/) {});
  program.kernel("Init")
      .fetch(seeds[y])
      .store(cells(0)[y])
      .body([](int /*seed*/, Array<int, 1>& /*zeros*/) {});
  program.kernel("Step")
      .fetch(cells(a)[range<3>(y - 1)], Edge::wrap)
      .store_final_if(cells(a + 1)[y])
      .body([](const Array<int, 2>& /*near*/, Store<Array<int, 1>>& next, Instance self) {
        simulate_work(100us);
        self.age() + 1 < steps ? next.set(Array<int, 1>(columns))
                               : next.set_final(Array<int, 1>(columns));
      });
  return program;
}

FieldProgram independent_frames() {
  FieldProgram program;
  const auto frames = program.field<int, 1>("frames", {.extents = {10}});
  const auto results = program.field<int, 1>("results", {.extents = {10}});
  program.kernel("Read").store(frames(a)).body([](Array<int, 1>& /*zeros*/, Instance self) {
    if (self.age() == 199) {
      self.mark_last();
    }
  });
  program.kernel("Work")
      .fetch(frames(a)[x])
      .store(results(a)[x])
      .body([](int /*in*/, int& /*out*/) { simulate_work(1ms); });
  program.kernel("Write").fetch(results(a)).body([](const Array<int, 1>& /*all*/) {});
  return program;
}

TEST_CASE("a field that feeds itself is placed by index, and only its halos cross") {
  // A link that would need 0.16 s for a quarter of the field, and needs 2.7 ms for a row.
  const Machine machine{.workers = {1, 1, 1, 1}, .bytes_per_second = 6e6};
  const SimulationResult result = simulated(iterated_stencil(), machine);
  CHECK(firings(result.report, "Step") == std::vector<std::uint64_t>(4, (steps + 1) * rows / 4));
  CHECK(result.report.elapsed < 2.5 * steps * rows * 100us / 4);
}

TEST_CASE("a rank's share of a field follows its workers") {
  const SimulationResult result = simulated(iterated_stencil(), {.workers = {1, 3}});
  const std::vector<std::uint64_t> fired = firings(result.report, "Step");
  CHECK(fired[1] == 3 * fired[0]);
  CHECK(result.report.elapsed < 1.2 * (steps + 1) * rows * 100us / 4);
}

TEST_CASE("ages that are independent keep all ranks busy") {
  const SimulationResult result = simulated(independent_frames(), {.workers = {1, 2, 1, 1}});
  CHECK(firings(result.report, "Work") == std::vector<std::uint64_t>{400, 800, 400, 400});
  CHECK(result.report.elapsed < 1.15 * 2000ms / 5);
}

}  // namespace
}  // namespace tagflow::testing
