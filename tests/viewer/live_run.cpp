// `test-live-run TRACE NAME` traces a camera in virtual time, so its incidents are known
// beforehand. Of its 40 slots of 20 ms, 10 to 12 are missed, age 20 expires behind the stage NAME,
// age 30 is late in the sink, and ages 5, 15, 25 and 35 get a fallback.

#include <tagflow/tagflow.hpp>

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "simulator/simulation.hpp"

namespace {

using namespace tagflow;
using namespace std::chrono_literals;
using detail::simulate_work;

auto camera() {
  const auto capture = [next = 0](Firing& firing) mutable {
    next += next == 10 ? 3 : 0;
    firing.sleep_for(2ms + (next * 20ms) - detail::simulated_time());
    return next < 40 ? std::optional(next++) : std::nullopt;
  };
  const Live timing{.deadline = 15ms, .strictness = Strictness::firm, .clock = SharedClock{20ms}};
  return in_group({"cameras", 0.5}, live(timing, source("camera", capture)));
}

auto refinement() {
  const auto best = [](int item) {
    simulate_work(item % 10 == 5 ? 12ms : 2ms);
    return item;
  };
  return deadline(5ms, best, [](int item) { return item; });
}

auto live_program(const std::string& name) {
  const auto work = [](int item) {
    simulate_work(item == 20 ? 18ms : 3ms);
    return item;
  };
  const auto show = [](int item) { simulate_work(item == 30 ? 13ms : 1ms); };
  return pipeline(camera(), farm(stage(name, work)), refinement(), sink("show", show));
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  const auto file = detail::TraceFile::open(
      arguments.at(0), [](const std::string& warning) { throw std::runtime_error(warning); });
  const detail::Machine machine{.workers = {2}};
  const detail::Layout layout(build_graph(live_program(arguments.at(1))), cluster_of(machine));
  simulate(layout, machine, {}, detail::SimulatedTrace{.destination = {file, file->next_run()}});
}
