#include "predict/prediction.hpp"
#include "predict/replay.hpp"
#include "trace/traced.hpp"

#include <cmath>
#include <map>

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::trace;
using namespace std::chrono_literals;

namespace {

/// The simulator, running the program itself, says what a replay of its trace should come to.
template <class MakeProgram>
void check_replays(const MakeProgram& make_program) {
  const TracedRun run = traced(make_program(), {});
  const predict::Script script(run);
  for (const predict::Size size : {predict::Size{1, 1}, {1, 3}, {2, 1}, {4, 2}}) {
    const predict::MachineProfile profile;
    Machine machine = machine_of(profile, size);
    // A simulated trace shows no dispatch time.
    machine.instruction_overhead = {};
    const double expected = simulated(make_program(), machine).report.elapsed.count();
    INFO(size.ranks, " ranks of ", size.workers);
    CHECK(predict::replay_seconds({script, profile, size}) ==
          doctest::Approx(expected).epsilon(0.02).scale(0));
  }
}

predict::MachineProfile machine_from(const std::string& text) {
  const TemporaryFolder folder;
  write_file(folder / "machine.json", text);
  return predict::read_machine_file(folder / "machine.json");
}

}  // namespace

TEST_CASE("a replay takes as long as the program would: farms, trees and parts") {
  check_replays([] {
    return pipeline(items(100), farm(taking("work", 2ms)), taking("track", 400us), ending());
  });
  check_replays([] { return pipeline(from(std::vector{400}), lopsided_tree(), ending()); });
  check_replays([] { return pipeline(items(30), farm(in_parts(4)), ending()); });
}

TEST_CASE("a replay takes as long as the program would: filters, branches, loops and folds") {
  const auto is_odd = [](int item) { return item % 2 == 1; };
  check_replays([&] {
    return pipeline(items(200), filter([](int item) { return item % 3 > 0; }),
                    farm(branch(is_odd, taking("odd", 5ms), taking("even", 1ms))),
                    branch(is_odd, taking("serial odd", 300us), taking("serial even", 100us)),
                    ending());
  });
  const auto halve = [](int item) {
    simulate_work(1ms);
    return item / 2;
  };
  check_replays([&] {
    return pipeline(items(60), farm(loop_while([](int item) { return item > 0; }, halve)),
                    ending());
  });
  const auto list = [](int item) { return std::vector<int>(static_cast<std::size_t>(item), 1); };
  check_replays([&] {
    return pipeline(items(20), list, data_farm(taking("work", 2ms), 0, std::plus()), ending());
  });
  check_replays(
      [&] { return pipeline(items(20), flat_map(list), farm(taking("work", 2ms)), ending()); });
}

TEST_CASE("a replay takes as long as the program would: waits and fat tokens") {
  const auto fetch = [](int item, Firing& firing) {
    firing.sleep_for(10ms);
    return item;
  };
  check_replays([&] { return pipeline(items(60), fetch, farm(taking("work", 3ms)), ending()); });
  const auto inflate = [](int /*item*/) { return Buffer(20'000'000); };
  const auto deflate = [](const Buffer& /*bulk*/) {
    simulate_work(5ms);
    return 0;
  };
  check_replays([&] { return pipeline(items(60), inflate, farm(deflate), ending()); });
}

TEST_CASE("the curve flattens where a serial stage takes over, and a what-if moves that") {
  SimulatedTraces traces;
  traces.run(pipeline(items(400), farm(taking("work", 7ms)), taking("track", 1ms), ending()), {});
  const TraceBlocks file(traces.path());
  const predict::Prediction plain = predict::answer(file, {.size = {.workers = 64}});
  CHECK(plain.asked.run_seconds == doctest::Approx(0.407).epsilon(0.02).scale(0));
  CHECK(plain.flattens_at.value_or(predict::Size()).workers == 8);

  const predict::Prediction faster =
      predict::answer(file, {.size = {.workers = 64}, .faster = {{"track", 4}}});
  CHECK(faster.asked.run_seconds == doctest::Approx(0.107).epsilon(0.05).scale(0));
  CHECK(faster.unchanged.value_or(predict::Estimate()).run_seconds == plain.asked.run_seconds);
  CHECK(faster.flattens_at.value_or(predict::Size()).workers == 32);
  CHECK_THROWS_AS(predict::answer(file, {.faster = {{"trak", 4}}}), UsageError);
}

TEST_CASE("a machine's speeds, cores and launch count") {
  SimulatedTraces traces;
  traces.run(pipeline(items(300), farm(taking("work", 10ms)), ending()), {});
  const TraceBlocks file(traces.path());
  const auto seconds_on = [&file](const std::string& machine) {
    return predict::answer(file, {.size = {.ranks = 2}, .profile = machine_from(machine)})
        .asked.seconds;
  };
  const auto near = [](double seconds) { return doctest::Approx(seconds).epsilon(0.03).scale(0); };
  CHECK(seconds_on(R"({"launch_seconds": 2})") == near(3.5));
  CHECK(seconds_on(R"({"launch_seconds": 0, "rank_speeds": [1, 2]})") == near(1));
  CHECK(seconds_on(R"({"launch_seconds": 0, "core_scaling": [1, 0.75]})") == near(2));
  CHECK(seconds_on(R"({"launch_seconds": 0, "core_scaling": [1]})") == near(3));
  CHECK(seconds_on(R"({"launch_seconds": 0, "core_scaling": [1], "ranks_per_host": 1})") ==
        near(1.5));
}

TEST_CASE("absurd measurements still give a machine file that is read") {
  const predict::MachineProfile absurd{
      .rank_speeds = {1, 0}, .bytes_per_second = HUGE_VAL, .processor_seconds_per_byte = -1e-9};
  const predict::MachineProfile read = machine_from(to_machine_text(within_limits(absurd)));
  CHECK(read.rank_speeds == std::vector{1.0, 0.001});
  CHECK(read.processor_seconds_per_byte == 0);
}

TEST_CASE("a machine file is read as people save it, and a slip in it is named") {
  CHECK(machine_from("\xef\xbb\xbf{\r\n  // ours\r\n  \"latency_seconds\": 5e-5\r\n}\r\n")
            .latency_seconds == 5e-5);
  const predict::MachineProfile own{
      .launch_seconds = 1, .rank_speeds = {1, 0.5}, .ranks_per_host = 4};
  CHECK(to_machine_text(machine_from(to_machine_text(own))) == to_machine_text(own));
  const std::map<std::string, const char*> slips{
      {R"({"latency": 1})", "\"latency\" means nothing"},
      {R"({"rank_speeds": [1, 0]})", "rank_speeds takes numbers from"},
      {R"({"rank_speeds": 1})", "takes a list"},
      {R"({"ranks_per_host": 1.5})", "whole number"},
      {R"({"launch_seconds": "1"})", "launch_seconds takes numbers"},
      {R"({"format": "tagflow-plan"})", "some other JSON"},
      {R"({"format": 1})", "some other JSON"},
      {R"({"version": "1"})", "version takes a number"},
      {R"({"version": 2})", "newer Tagflow"},
      {std::string(100'000, '['), "nests deeper"},
      {"", "is not JSON"}};
  for (const auto& slip : slips) {
    CHECK_THROWS_WITH_AS(machine_from(slip.first), doctest::Contains(slip.second), Error);
  }
}

TEST_CASE("a failed run is not replayed") {
  const auto fail = [](int /*item*/) { throw std::runtime_error("no"); };
  const TracedRun run = traced(pipeline(items(1), sink(fail)), {});
  CHECK_THROWS_WITH_AS(predict::Script{run}, doctest::Contains("failed"), Error);
}
