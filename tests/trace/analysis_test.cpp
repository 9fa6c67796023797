#include "trace/model/age_range.hpp"
#include "trace/traced.hpp"

#include <map>
#include <sstream>

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::trace;
using namespace std::chrono_literals;

namespace {

/// The kind, and the name of the node.
std::string bottleneck_of(const TracedRun& run) {
  const Bottleneck found = summarise(run).bottleneck;
  const std::string node = found.node ? run.setup.nodes[*found.node].name : "";
  CHECK(found.finding.find(node) != std::string::npos);
  CHECK(!found.advice.empty());
  return std::string(name_of(found.kind)) + " " + node;
}

doctest::Approx about(double milliseconds) {
  return doctest::Approx(milliseconds * 1e6).epsilon(0.02);
}

double nanoseconds(Time time) {
  return static_cast<double>(time);
}

}  // namespace

TEST_CASE("the summary names a planted bottleneck") {
  const Machine four{.workers = {2, 2}};
  const auto work = farm(taking("work", 1ms));
  const auto slow_sink = sink("store", [](int /*item*/) { simulate_work(2ms); });
  const auto slow_source = source("read", [next = 0]() mutable {
    simulate_work(2ms);
    return next < 100 ? std::optional(next++) : std::nullopt;
  });
  CHECK(bottleneck_of(traced(pipeline(items(100), work, ending()), four)) == "busy_workers work");
  CHECK(bottleneck_of(traced(pipeline(items(100), work, taking("track", 2ms), ending()), four)) ==
        "slow_stage track");
  CHECK(bottleneck_of(traced(pipeline(items(100), work, slow_sink), four)) == "slow_sink store");
  CHECK(bottleneck_of(traced(pipeline(slow_source, work, ending()), four)) == "slow_source read");
  CHECK(bottleneck_of(traced(pipeline(items(100), work, ending()),
                             {.workers = {4}, .window = 2})) == "small_window items");
  CHECK(bottleneck_of(traced(pipeline(items(1), farm(taking("one", 50ms)), ending()), four)) ==
        "little_parallelism one");

  const auto load_model = deferred([] {
    simulate_work(300ms);
    return [](int item) { return item; };
  });
  CHECK(bottleneck_of(traced(pipeline(items(9), stage("detect", load_model), work, ending()),
                             four)) == "slow_opening detect");

  const auto inflate = stage("inflate", [](int /*item*/) { return Buffer(1 << 20); });
  const auto deflate = stage("deflate", [](const Buffer& /*bulk*/) { return 0; });
  CHECK(bottleneck_of(
            traced(pipeline(items(50), on_rank(0, inflate), on_rank(1, deflate), work, ending()),
                   {.workers = {1, 1}, .bytes_per_second = 1e8})) == "fat_token inflate");
}

TEST_CASE("an age's latency is split into what the machine was set up to take") {
  const auto inflate = [](int item) {
    // Age 1 is ready long before age 0, and must wait for it.
    simulate_work(item == 0 ? 50ms : 10ms);
    return Buffer(1'000'000);
  };
  const auto store = [](const Buffer& /*bulk*/) { simulate_work(20ms); };
  const TracedRun run = traced(pipeline(items(2), on_rank(0, farm(stage("inflate", inflate))),
                                        on_rank(1, sink("store", store))),
                               {.workers = {2, 1}, .bytes_per_second = 5e7});
  const TimeSplit first = follow_age(run, 0).path.split;
  CHECK(nanoseconds(first.compute) == about(70));
  CHECK(nanoseconds(first.network) == doctest::Approx(20e6).epsilon(0.05));
  CHECK(first.order == 0);
  const AgeJourney second = follow_age(run, 1);
  CHECK(second.path.steps.size() == 3);
  CHECK(nanoseconds(second.path.split.compute) == about(30));
  CHECK(nanoseconds(second.path.split.order) == doctest::Approx(60e6).epsilon(0.05));
  CHECK(total(second.path.split) == summarise(run).latency.max);
  CHECK(summarise(run).load.links.at(0).bytes / 1000 == 2000);
  CHECK_THROWS_AS(follow_age(run, 2), Error);
}

TEST_CASE("a part that waits for the one worker is queued") {
  const TracedRun run = traced(pipeline(items(1), in_parts(3), ending()), {});
  const TimeSplit split = follow_age(run, 0).path.split;
  CHECK(nanoseconds(split.compute) == about(3));
  CHECK(nanoseconds(split.queue) == about(3));
}

TEST_CASE("latencies, the slowest firings and the critical path follow the planted times") {
  const auto work = [](int item, Firing& firing) {
    firing.label("item " + std::to_string(item));
    simulate_work(std::chrono::milliseconds(((item * 37) % 100) + 1));
    return item;
  };
  const TracedRun run =
      traced(pipeline(items(100), farm(stage("work", work)), ending()), {.window = 1});
  const Summary summary = summarise(run);
  CHECK(summary.latency.p50 / 1'000'000 == 50);
  CHECK(summary.latency.p99 / 1'000'000 == 99);
  CHECK(summary.latency.max / 1'000'000 == 100);
  REQUIRE(summary.slowest.size() == 10);
  CHECK(label_of(run, summary.slowest[0]) == "item 27");
  CHECK(label_of(run, summary.slowest[1]) == "item 54");
  CHECK(compute_by_node(run, summary.critical_path)[node_named(run, "work")] == 5'050'000'000);
}

TEST_CASE("the critical path of parallel parts takes the longest") {
  const TracedRun run = traced(pipeline(items(1), in_parts(4), ending()), {.workers = {4}});
  CHECK(summarise(run).critical_path.split.compute == 4'000'000);
}

TEST_CASE("an expanded item's latency counts from the source") {
  const auto three = [](int item) { return std::vector{item, item, item}; };
  const TracedRun run = traced(
      pipeline(items(1), taking("load", 10ms), flat_map(three), taking("use", 1ms), ending()), {});
  const Summary summary = summarise(run);
  REQUIRE(summary.passages.size() == 3);
  CHECK(nanoseconds(summary.latency.max) == about(13));
}

TEST_CASE("a range of ages keeps their firings, tags and lineage, and nothing else") {
  const TracedRun whole =
      traced(pipeline(items(20), in_parts(2), ending()), ranks_of_one_worker(2));
  const TracedRun some = select_ages(whole, parse_age_range("5:7"));
  CHECK(firings_of(some, "work").size() == 6);
  CHECK(some.firings.size() == 3 * 6);
  CHECK(summarise(some).passages.size() == 3);
  CHECK(journey_text(some, follow_age(some, 6)) == journey_text(whole, follow_age(whole, 6)));
  CHECK(select_ages(whole, parse_age_range("18:")).firings.size() == 2 * 6);
  CHECK(select_ages(whole, parse_age_range(":3")).firings.size() == 4 * 6);
  CHECK(select_ages(whole, parse_age_range("4")).firings.size() == 6);
  CHECK_THROWS_AS(select_ages(whole, parse_age_range("20:30")), Error);
  for (const char* wrong : {"", "7:5", "a:b", "-1:3", "1:2:3", "1.5", "99999999999999999999"}) {
    CHECK_THROWS_AS(parse_age_range(wrong), UsageError);
  }
}

TEST_CASE("a comparison pairs nodes by name") {
  const TracedRun before = traced(pipeline(items(10), taking("blur", 2ms), ending()), {});
  const TracedRun after =
      traced(pipeline(items(10), taking("crop", 1ms), taking("blur", 1ms), ending()), {});
  const std::string text = comparison_text({before, summarise(before)}, {after, summarise(after)});
  CHECK(text.c_str() == doctest::Contains("2.00 ms -> 1.00 ms    -50%"));
  CHECK(text.c_str() == doctest::Contains("none -> 10"));
}

TEST_CASE("the export has a process for each rank, and an arrow inside a slice for each token") {
  const TracedRun run = traced(pipeline(items(6), in_parts(2), ending()), ranks_of_one_worker(2));
  std::stringstream file;
  write_chrome_events(run, file);
  std::map<std::string, std::vector<Json>> events;
  for (const Json& event : Json::parse(file).at("traceEvents").get<std::vector<Json>>()) {
    events[event.at("ph")].push_back(event);
  }
  CHECK(std::ranges::count(events["M"], "process_name",
                           [](const Json& one) { return one.at("name"); }) == 2);
  CHECK(events["X"].size() == run.firings.size());
  CHECK(events["s"].size() == 6 * 6);
  REQUIRE(events["f"].size() == 6 * 6);
  for (const Json& end : events["f"]) {
    CHECK(std::ranges::any_of(events["X"], [&end](const Json& slice) {
      const double since = end.at("ts").get<double>() - slice.at("ts").get<double>();
      return slice.at("tid") == end.at("tid") && since >= 0 &&
             since <= slice.at("dur").get<double>();
    }));
  }
}
