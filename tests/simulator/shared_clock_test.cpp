#include <doctest/doctest.h>

#include <chrono>
#include <optional>
#include <utility>
#include <vector>

#include "simulator/timed_parts.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

constexpr Live on_the_clock{
    .deadline = 100ms, .strictness = Strictness::firm, .clock = SharedClock{40ms}};

/// Paces itself: gives the number of each frame at the time that `time_of` has for it, if any.
template <class TimeOf>
auto camera(int frames, TimeOf time_of) {
  return [frames, time_of, next = 0](Firing& firing) mutable -> std::optional<int> {
    for (; next < frames; ++next) {
      if (const std::optional<Duration> time = time_of(next)) {
        firing.sleep_for(*time - simulated_time());
        return next++;
      }
    }
    return std::nullopt;
  };
}

std::optional<Duration> steadily(int frame) {
  return 10ms + (frame * 40ms);
}

std::optional<Duration> with_hiccup(int frame) {
  return frame >= 20 && frame < 45 ? std::nullopt : std::optional(25ms + (frame * 40ms));
}

}  // namespace

TEST_CASE("one camera's hiccup neither skews nor stalls a zip") {
  const auto pair_up = [](std::optional<int> left, std::optional<int> right) {
    return std::pair(left.value_or(-1), right.value_or(-1));
  };
  std::vector<std::pair<int, int>> pairs;
  Duration longest_wait{};
  const auto note = [&](std::pair<int, int> pair) {
    longest_wait = std::max(longest_wait, simulated_time() - (pair.first * 40ms));
    pairs.push_back(pair);
  };
  GraphBuilder graph;
  auto left = graph.add(on_rank(1, live(on_the_clock, camera(100, steadily))));
  auto right = graph.add(live(on_the_clock, on_rank(2, camera(100, with_hiccup))));
  zip_with(pair_up, std::move(left), std::move(right)) | note;

  const Machine machine{.workers = {1, 1, 1}, .clock_errors = {{}, {3h, 1e-4}, {-50h, -1e-4}}};
  const Report report = simulated(graph, machine).report;
  REQUIRE(pairs.size() == 100);
  for (int slot = 0; slot < 100; ++slot) {
    CHECK(pairs[static_cast<std::size_t>(slot)] == std::pair(slot, with_hiccup(slot) ? slot : -1));
  }
  CHECK(longest_wait < 45ms);
  CHECK(report.live[0].missed_slots == 0);
  CHECK(report.live[1].missed_slots == 25);
  CHECK(report.live[1].delivered == 75);
  CHECK(report.live[2].delivered == 100);
}

TEST_CASE("a camera that jitters around the slots' borders loses no frames") {
  const auto jittery = [](int frame) {
    return std::optional<Duration>(((frame + 1) * 40ms) + (frame % 2 == 0 ? 2ms : -2ms));
  };
  Deliveries seen;
  simulated(pipeline(live(on_the_clock, camera(50, jittery)), noting(seen)), {});
  CHECK(seen.size() == 50);
}

TEST_CASE("a camera that is faster than the clock gives one item to a slot") {
  const auto doubled = [](int frame) { return std::optional<Duration>(1ms + (frame * 20ms)); };
  Deliveries seen;
  const LiveReport report =
      only_stream(simulated(pipeline(live(on_the_clock, camera(100, doubled)), noting(seen)), {}));
  CHECK(report.drops.no_slot == 50);
  CHECK(report.delivered == 50);
  CHECK(seen.back().item == 98);
  CHECK(seen.back().age == 49);
}

TEST_CASE("a paced source that is held up loses those slots, and keeps its place") {
  Live timing = on_the_clock;
  timing.period = 40ms;
  const auto stumbling = [next = 0](Firing& firing) mutable {
    firing.sleep_for(next == 5 ? 130ms : 0ms);
    return next < 20 ? std::optional(next++) : std::nullopt;
  };
  Deliveries seen;
  const LiveReport report =
      only_stream(simulated(pipeline(live(timing, stumbling), noting(seen)), {}));
  CHECK(report.missed_slots == 3);
  CHECK(seen.size() == 17);
  for (const Delivery& delivery : seen) {
    CHECK(delivery.item == static_cast<int>(delivery.age));
  }
}

TEST_CASE("a missed slot fails a hard stream") {
  Live timing = on_the_clock;
  timing.strictness = Strictness::hard;
  Deliveries seen;
  const auto program =
      pipeline(live(timing, source("camera", camera(100, with_hiccup))), noting(seen));
  CHECK(message_of(simulated(program, {})) ==
        "node \"camera\" failed at age 20 on rank 0: no item has come in its slot, which misses a "
        "hard deadline");
  CHECK(seen.size() == 20);
}
