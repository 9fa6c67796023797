#include <fmt/core.h>

#include <random>
#include <set>
#include <sstream>

#include "predict/planning/planner.hpp"
#include "predict/script.hpp"
#include "trace/model/age_range.hpp"
#include "trace/soundness.hpp"
#include "trace/traced.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::trace;
using namespace std::chrono_literals;

namespace {

constexpr Live firm_timing{.deadline = 50ms, .strictness = Strictness::firm, .period = 100ms};
constexpr Live soft_timing{.deadline = 50ms, .period = 100ms};
constexpr Live slotted_timing{.deadline = 100ms, .clock = SharedClock{40ms}};

/// Checks that the trace is sound, and that it says all that the run's own report does.
template <class Whole>
TracedRun traced_as_reported(Whole&& program, const Machine& machine) {
  SimulatedTraces traces;
  const SimulationResult result = traces.run(std::forward<Whole>(program), machine);
  REQUIRE(message_of(result) == "no failure");
  TracedRun run = traces.last();
  check_soundness(run);
  const Timing timing = summarise(run).timing;
  Report found{.nodes = {}, .groups = timing.groups};
  for (const StreamTiming& stream : timing.streams) {
    found.live.push_back(stream.report);
  }
  for (const RaceTiming& race : timing.races) {
    found.deadlines.push_back(race.report);
  }
  CHECK(describe_timing(found) == describe_timing(result.report));
  return run;
}

/// A stage that takes 1 ms, but `time` for one item.
auto stumbling(const char* name, int hard_item, std::chrono::milliseconds time) {
  return stage(name, [hard_item, time](int item) {
    simulate_work(item == hard_item ? time : 1ms);
    return item;
  });
}

/// Paces itself, with a frame every 40 ms, but for frames 20 to 29.
auto camera_with_hiccup() {
  return source("camera", [next = 0](Firing& firing) mutable {
    next += next == 20 ? 10 : 0;
    firing.sleep_for(10ms + (next * 40ms) - detail::simulated_time());
    return next < 50 ? std::optional(next++) : std::nullopt;
  });
}

std::string text_of_age(const TracedRun& run, Age age) {
  return journey_text(run, follow_age(run, age));
}

std::string main_delay(const TracedRun& run) {
  return spell_delay(run, summarise(run).timing.streams.at(0).delays.at(0).first);
}

}  // namespace

TEST_CASE("in any order of events, a trace has the counts and latencies of the run's report") {
  std::set<IncidentKind> kinds;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    CAPTURE(seed);
    std::mt19937_64 random(seed);
    const auto work = [&random](int item) {
      simulate_work(1us * (random() % 6000));
      return item;
    };
    const auto count = [](std::pair<int, int> step) {
      return std::pair(step.first + 1, step.second);
    };
    const Live timing{.deadline = 10ms + (1ms * seed),
                      .strictness = seed % 4 == 3 ? Strictness::soft : Strictness::firm,
                      .period = 4ms};
    GraphBuilder graph;
    const auto frames = graph.add(in_group({"live", 0.5}, live(timing, items(120))));
    const auto budget = seed < 20 ? 40ms : 4ms;
    auto results = frames | deadline(budget, pipeline(work, in_parts(2)), work) | itermem(0, count);
    zip_with([](int item, int /*result*/) { return item; }, frames, std::move(results)) |
        unordered_farm(work) | ending();
    const TracedRun run = traced_as_reported(
        graph, {.workers = std::vector(1 + (seed % 3), 1 + static_cast<int>(seed % 2)),
                .window = seed % 5 == 0 ? 1 + (seed % 4) : SIZE_MAX,
                .jitter = 2ms,
                .seed = seed});
    for (const Incident& incident : run.incidents) {
      kinds.insert(incident.kind);
    }
    for (const Miss& miss : summarise(run).timing.misses) {
      CHECK(miss.delay.has_value());
    }
  }
  // All but those of a shared clock and of a hard deadline.
  CHECK(kinds.size() == 9);
}

TEST_CASE("an expired age names the node that took its time, and the one that it did not reach") {
  const TracedRun run =
      traced_as_reported(pipeline(live(firm_timing, items(6)), farm(stumbling("work", 3, 60ms)),
                                  taking("polish", 1ms), ending()),
                         {.workers = {1, 1}});
  const Summary summary = summarise(run);
  const std::string text = summary_text(run, summary);
  CHECK(text.c_str() == doctest::Contains("late or expired: 1 mostly in \"work\"\n"));
  CHECK(text.c_str() == doctest::Contains("expired: 1 before \"polish\"\n"));
  const Json stream = summary_json(run, summary)["live"][0];
  CHECK(stream["drops"]["expired"] == 1);
  CHECK(stream["deadline_seconds"] == 0.05);
  CHECK(stream["delays"][0] == Json{{"part", "compute"}, {"node", "work"}, {"ages", 1}});
  CHECK(summary.bottleneck.kind == Bottleneck::Kind::missed_deadlines);
  CHECK(summary.bottleneck.node == node_named(run, "work"));

  CHECK(text_of_age(run, 3).starts_with(
      R"("items" dropped age 3 on its way: its firm deadline of 50.0 ms passed before "polish", )"
      R"(and it had spent 60.0 ms in "work".)"));
  CHECK(journey_json(run, follow_age(run, 3))["steps"].back()["outcome"] == "absent");
  CHECK(text_of_age(run, 4).starts_with(R"("items" delivered age 4 in time)"));
}

TEST_CASE("a late age's time is put down to the queue, the network, the order or a deadline") {
  const auto delay_with = [](const auto& body, const Machine& machine) {
    return main_delay(
        traced_as_reported(pipeline(live(soft_timing, items(3)), body, ending()), machine));
  };
  CHECK(delay_with(in_parts(12), {}) == "in the queue");
  CHECK(delay_with(on_rank(1, taking("far", 1ms)), {.workers = {1, 1}, .latency = 40ms}) ==
        "between ranks");
  CHECK(delay_with(pipeline(deadline(45ms, taking("best", 80ms), taking("cheap", 1ms)),
                            taking("rest", 20ms)),
                   {.workers = {2}}) == R"(waiting for the best result of "deadline")");

  const Live quick{.deadline = 50ms, .period = 10ms};
  const TracedRun run = traced_as_reported(
      pipeline(live(quick, items(30)), farm(stumbling("work", 20, 90ms)), ending()),
      {.workers = {2}});
  CHECK(main_delay(run) == R"(behind earlier ages at "end")");
}

TEST_CASE("a paced source that cannot keep its period is the cause of its late items") {
  const auto decode = [next = 0]() mutable {
    simulate_work(next == 2 ? 80ms : 1ms);
    return next < 5 ? std::optional(next++) : std::nullopt;
  };
  const auto program = pipeline(live(soft_timing, source("decode", decode)), ending());
  CHECK(main_delay(traced_as_reported(program, {})) == R"(in "decode")");
}

TEST_CASE("a lightly loaded live run has no bottleneck, however its source waits") {
  const auto waiting = [next = 0](Firing& firing) mutable {
    firing.sleep_for(20ms);
    return next < 20 ? std::optional(next++) : std::nullopt;
  };
  const auto check_keeps_up = [](const TracedRun& run) {
    const Summary summary = summarise(run);
    CHECK(summary.bottleneck.kind == Bottleneck::Kind::keeps_up);
    CHECK(use_of_workers(summary.load, run) < 0.1);
    CHECK(summary_text(run, summary).find("Bottleneck") == std::string::npos);
  };
  check_keeps_up(traced_as_reported(pipeline(live(firm_timing, items(20)), ending()), {}));
  TracedRun run = traced_as_reported(
      pipeline(live({.deadline = 50ms}, waiting), taking("work", 1ms), ending()), {});
  check_keeps_up(run);
  // No simulated thread sleeps in the system, as it would in a camera's driver.
  REQUIRE(run.notes.size() > 20);
  for (Note& note : run.notes) {
    note.kind = NoteKind::blocked;
  }
  check_keeps_up(run);
}

TEST_CASE("a live stream that keeps up leaves the verdict to the work that outlasts it") {
  GraphBuilder graph;
  graph.add(in_group({"camera", 0.3}, live(soft_timing, items(3)))) | ending();
  graph.add(in_group({"bulk", 0.7}, from(std::views::iota(0, 2000)))) | taking("crunch", 1ms) |
      [](int /*item*/) {};
  const TracedRun run = traced_as_reported(graph, {.workers = {2}});
  const Summary summary = summarise(run);
  CHECK(summary.bottleneck.kind == Bottleneck::Kind::slow_stage);
  CHECK(run.setup.nodes[node_named(run, "crunch")].group == "bulk");
  CHECK(summary_json(run, summary)["groups"][1]["required"] == 0.7);
  CHECK(summary_text(run, summary).c_str() ==
        doctest::Contains("group \"camera\": required 30.0%"));
}

TEST_CASE("an overloaded stream's verdict has its drops and their cause, and so has each age") {
  const Live timing{.deadline = 50ms, .strictness = Strictness::firm, .period = 5ms};
  const TracedRun run = traced_as_reported(
      pipeline(live(timing, items(200)), taking("work", 10ms), ending()), {.workers = {2}});
  const Summary summary = summarise(run);
  CHECK(summary.bottleneck.finding.starts_with(fmt::format(
      "The live stream \"items\" dropped {} of its 200 items", 200 - summary.passages.size())));
  CHECK(summary.bottleneck.finding.c_str() ==
        doctest::Contains("The stage \"work\" takes one item"));

  const auto drop = std::ranges::find(run.incidents, IncidentKind::no_time, &Incident::kind);
  REQUIRE(drop != run.incidents.end());
  CHECK(text_of_age(run, drop->age) ==
        fmt::format(
            "\"items\" dropped age {}: it could not have finished in time, so it was not begun.\n",
            drop->age));
  CHECK(journey_json(run, follow_age(run, drop->age))["incidents"][0]["kind"] == "no_time");
}

TEST_CASE("on a shared clock, a slot is missed and the source's firing has its item's age") {
  const TracedRun run = traced_as_reported(
      pipeline(live(slotted_timing, camera_with_hiccup()), taking("work", 1ms), ending()), {});
  CHECK(text_of_age(run, 20) == "\"camera\" missed slot 20: no item came in its 40.0 ms.\n");
  CHECK(run.firings[firings_of(run, "camera").at(20)].age == 30);
  CHECK(summarise(run).bottleneck.finding == "The live stream \"camera\" missed 10 of its slots.");

  const Summary later = summarise(select_ages(run, {25, 34}));
  CHECK(later.passages.size() == 5);
  CHECK(later.timing.streams.at(0).report.delivered == 5);
  CHECK(later.timing.streams.at(0).report.missed_slots == 5);
  const TracedRun hiccup = select_ages(run, {22, 23});
  CHECK(hiccup.end - hiccup.start >= 80'000'000);
}

TEST_CASE("an age tells of an item that found its slot taken, beside the one that took it") {
  Live timing = slotted_timing;
  timing.period = 20ms;
  const TracedRun run = traced_as_reported(pipeline(live(timing, items(20)), ending()), {});
  const std::string text = text_of_age(run, 4);
  CHECK(text.c_str() == doctest::Contains("delivered age 4 in time"));
  CHECK(text.c_str() == doctest::Contains("dropped an item in slot 4"));
}

TEST_CASE("the journey of an age goes through the winner of its race, however late the loser") {
  const auto program = pipeline(
      items(3), deadline(20ms, stumbling("best", 1, 900ms), taking("cheap", 1ms)), ending());
  const TracedRun run = traced_as_reported(program, {.workers = {2}, .window = 1});
  const AgeJourney journey = follow_age(run, 1);
  CHECK(total(journey.path.split) < 21'000'000);
  CHECK(run.firings[journey.path.steps.at(2).firing].node == node_named(run, "cheap"));
  CHECK(journey_text(run, journey)
            .starts_with(R"("deadline" gave its fallback for age 1, after 20.0 ms: )"
                         R"(the best result was late.)"));

  std::ostringstream exported;
  write_chrome_events(run, exported);
  const Json events = Json::parse(exported.view())["traceEvents"];
  const auto count_of_kind = [&events](const char* name) {
    return std::ranges::count_if(events, [name](const Json& event) {
      return event["name"] == name && event["ph"] == "b" && event["cat"] == "incident";
    });
  };
  CHECK(count_of_kind("deadline: best") == 2);
  CHECK(count_of_kind("deadline: best_late") == 1);
}

TEST_CASE("a missed hard deadline is in the verdict, and in its age") {
  Live timing = firm_timing;
  timing.strictness = Strictness::hard;
  const TracedRun run =
      traced(pipeline(live(timing, items(9)), stumbling("work", 4, 60ms), ending()), {});
  CHECK(state_of(run) == "failed");
  CHECK(summarise(run).bottleneck.finding == R"(Age 4 missed its hard deadline at "work".)");
  CHECK(text_of_age(run, 4).starts_with(R"("work" failed age 4, 60.0 ms after its capture)"));
}

TEST_CASE("a run with a live source or a deadline is neither predicted nor planned") {
  const char* refusal =
      "run 0 has a live source or a deadline, whose work depends on the clock and cannot be "
      "replayed";
  for (const TracedRun& run :
       {traced(pipeline(live(soft_timing, items(3)), ending()), {}),
        traced(
            pipeline(items(3), deadline(1s, taking("best", 1ms), taking("cheap", 1ms)), ending()),
            {})}) {
    CHECK_THROWS_WITH_AS(predict::Script{run}, refusal, Error);
    CHECK_THROWS_WITH_AS(predict::make_plan(run, {}, {}), refusal, Error);
  }
}
