#include <tagflow/graph/offloading.hpp>

#include <sstream>

#include "predict/prediction.hpp"
#include "trace/model/age_range.hpp"
#include "trace/soundness.hpp"
#include "trace/traced.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::trace;
using namespace std::chrono_literals;

namespace {

constexpr Time one_us = 1000;
constexpr Time one_ms = 1'000'000;

/// The stage "model" waits 10 ms for each of 10 items, one after the other.
TracedRun waiting_run() {
  const auto wait = [](int item, Firing& firing) {
    firing.sleep_for(10ms);
    simulate_work(20us);
    return item;
  };
  return traced(pipeline(items(10), farm(stage("model", wait)), ending()),
                {.workers = {1}, .window = 1});
}

/// Commands of one action in each firing: `count` of them, `period` apart from `offset` on.
struct CommandSeries {
  DeviceAction action = DeviceAction::launch;
  Time offset = 0;
  Time length = 0;
  Time count = 1;
  Time period = 0;
};

/// Virtual time has no devices, so their work is put into the run that has been read.
TracedRun with_commands(TracedRun run, const std::vector<CommandSeries>& all_series) {
  run.devices = {{0, "card"}};
  run.device_subjects = {"x"};
  for (const FiringId firing : firings_of(run, "model")) {
    const Call& call = run.firings[firing];
    for (const CommandSeries& series : all_series) {
      for (Time number = 0; number < series.count; ++number) {
        const Time start = call.start + series.offset + (number * series.period);
        run.device_commands.push_back({.start = start,
                                       .end = start + series.length,
                                       .age = call.age,
                                       .amount = 1000,
                                       .node = call.node,
                                       .action = series.action});
      }
    }
  }
  std::ranges::sort(run.device_commands, {}, &DeviceCommand::start);
  return run;
}

std::string verdict_on(const TracedRun& run) {
  return std::string(name_of(summarise(run).bottleneck.kind));
}

/// For each of 3 items, "model" records a download, then 500 launches, then the upload before them.
void record_backwards(const std::filesystem::path& path) {
  const auto model = [](int item, Firing& firing) {
    const auto start = std::chrono::steady_clock::now();
    firing.sleep_for(8ms);
    const auto trail = detail::OffloadingFiring::of(firing).device_trail();
    trail->add({DeviceAction::download, "card\x1b", "y", 300, start + 7ms, start + 8ms});
    for (auto time = start + 2ms; time < start + 7ms; time += 10us) {
      trail->add({DeviceAction::launch, "card\x1b", "step", 64, time, time + 4us});
    }
    trail->add({DeviceAction::upload, "card\x1b", "x", 2000, start, start + 2ms});
    return item;
  };
  Runtime runtime({.workers = 1, .trace = path.string()});
  runtime.run(pipeline(items(3), stage("model", model), ending()));
}

}  // namespace

TEST_CASE("device work is read in order of time, and adds up to what was recorded") {
  const TemporaryFolder folder;
  record_backwards(folder / "run.trace");
  const TraceBlocks file(folder / "run.trace");
  const TracedRun run = read_run(file, 0);
  check_soundness(run);
  CHECK(std::ranges::is_sorted(run.device_commands, {}, &DeviceCommand::start));
  CHECK(run.device_subjects == std::vector<std::string>{"y", "step", "x"});

  const Summary summary = summarise(run);
  const Json devices = summary_json(run, summary).at("devices");
  REQUIRE(devices.size() == 1);
  CHECK(devices[0]["name"] == "card\x1b");
  CHECK(devices[0]["nodes"] == Json::parse(R"([{"name": "model",
      "launches": {"count": 1500, "work_items": 96000, "seconds": 0.006},
      "uploads": {"count": 3, "bytes": 6000, "seconds": 0.006},
      "downloads": {"count": 3, "bytes": 900, "seconds": 0.003},
      "fills": {"count": 0, "bytes": 0, "seconds": 0.0}}])"));
  CHECK(summary_text(run, summary).c_str() == doctest::Contains("Device of rank 0: card?\n"));
  CHECK(predict::answer(file, {}).has_device_work);
}

TEST_CASE("a queue is busy only once where its commands overlap") {
  const TracedRun run =
      with_commands(waiting_run(), {{DeviceAction::upload, 0, 3 * one_ms},
                                    {DeviceAction::fill, one_ms, one_ms},
                                    {DeviceAction::launch, one_ms, 4 * one_ms},
                                    {DeviceAction::download, 2 * one_ms, 2 * one_ms}});
  const DeviceLoad load = measure_load(run).devices.at(0);
  CHECK(load.busy == std::array{30 * one_ms, 40 * one_ms, 20 * one_ms});
  CHECK(load.copying == 40 * one_ms);
  CHECK(load.active == 50 * one_ms);
}

TEST_CASE("a full device is the bottleneck, and not the window that fills up before it") {
  const TracedRun plain = waiting_run();
  CHECK(verdict_on(plain) == "small_window");
  const TracedRun launching = with_commands(plain, {{DeviceAction::launch, 0, 9 * one_ms}});
  CHECK(verdict_on(launching) == "busy_device");
  CHECK(summarise(launching).bottleneck.node == node_named(plain, "model"));
  const TracedRun filling = with_commands(plain, {{DeviceAction::fill, 0, 9 * one_ms}});
  CHECK(summarise(filling).bottleneck.finding.ends_with("mostly in fills."));
  CHECK(verdict_on(with_commands(plain, {{DeviceAction::download, 0, 9 * one_ms}})) ==
        "device_copies");
  CHECK(verdict_on(with_commands(
            plain, {{DeviceAction::launch, 0, 5 * one_us, 400, 20 * one_us}})) == "short_launches");
}

TEST_CASE("queues that take turns are left to the window, or else named by the fuller") {
  TracedRun run = with_commands(waiting_run(), {{DeviceAction::upload, 0, 3 * one_ms},
                                                {DeviceAction::launch, 3 * one_ms, 4 * one_ms},
                                                {DeviceAction::download, 7 * one_ms, 3 * one_ms}});
  CHECK(verdict_on(run) == "small_window");
  run.setup.window = 0;
  CHECK(verdict_on(run) == "device_copies");
  CHECK(summarise(run).bottleneck.finding.c_str() ==
        doctest::Contains("10.0 kB up and 10.0 kB down"));
}

TEST_CASE("a device is not blamed for a stage that is slower") {
  const TracedRun run =
      traced(pipeline(items(10), taking("model", 10ms), ending()), {.workers = {2}});
  CHECK(verdict_on(with_commands(run, {{DeviceAction::launch, 0, 8 * one_ms}})) == "slow_stage");
}

TEST_CASE("an age has its own device work, with its launches in one row") {
  const TracedRun run =
      with_commands(waiting_run(), {{DeviceAction::upload, 0, one_ms},
                                    {DeviceAction::launch, one_ms, 5 * one_us, 400, 20 * one_us}});
  const AgeJourney journey = follow_age(run, 4);
  const Json work = journey_json(run, journey).at("device_work");
  REQUIRE(work.size() == 2);
  CHECK(work[0]["bytes"] == 1000);
  CHECK(work[1]["age"] == 4);
  CHECK(work[1]["count"] == 400);
  CHECK(work[1]["seconds"] == 0.002);
  CHECK(journey_text(run, journey).ends_with("7.99 ms  2.00 ms\n"));
}

TEST_CASE("behind a flat_map, an age has the device work of the item that it came from") {
  const auto thrice = [](int item) { return std::vector(3, item); };
  const TracedRun run =
      with_commands(traced(pipeline(items(9), taking("model", 1ms), flat_map(thrice), ending()),
                           {.workers = {1}}),
                    {{DeviceAction::launch, 0, one_ms}});
  const AgeJourney journey = follow_age(run, 7);
  REQUIRE(journey.device_work.size() == 1);
  CHECK(journey.device_work.front().first.age == 2);
}

TEST_CASE("a choice of ages keeps their downloads, however late those come") {
  const TracedRun whole =
      with_commands(waiting_run(), {{DeviceAction::download, 50 * one_ms, one_ms}});
  const TracedRun run = select_ages(whole, {1, 2});
  REQUIRE(run.device_commands.size() == 2);
  CHECK(run.device_commands.front().age == 1);
  CHECK(run.end == run.device_commands.back().end);
}

TEST_CASE("the export has a track for each queue, on which no slices cross") {
  const TracedRun run = with_commands(
      waiting_run(),
      {{DeviceAction::upload, 0, one_ms}, {DeviceAction::launch, 0, 12 * one_us, 3, 10 * one_us}});
  std::ostringstream text;
  write_chrome_events(run, text);
  const Json events = Json::parse(text.str()).at("traceEvents");
  std::map<int, std::string> tracks;
  std::map<std::string, double> lengths;
  for (const Json& event : events) {
    if (event.at("name") == "thread_name") {
      CHECK(tracks.try_emplace(event.at("tid"), event.at("args").at("name")).second);
    } else if (event.value("cat", "") == "device") {
      lengths[tracks.at(event.at("tid"))] += event.at("dur").get<double>();
    }
  }
  CHECK(lengths ==
        std::map<std::string, double>{{"launches: card", 320}, {"uploads: card", 10000}});
}

TEST_CASE("the reports on a run without devices do not speak of them, and their JSON lists none") {
  const TracedRun run = waiting_run();
  const Summary summary = summarise(run);
  const AgeJourney journey = follow_age(run, 1);
  const std::string said = summary_text(run, summary) + journey_text(run, journey);
  CHECK(said.find("evice") == std::string::npos);
  CHECK(summary_json(run, summary).at("devices") == Json::array());
  CHECK(journey_json(run, journey).at("device_work") == Json::array());
}
