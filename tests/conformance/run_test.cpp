#include <future>
#include <set>
#include <thread>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

int same(int number) {
  return number;
}

/// The most ages that were ever between a fast source and a slow sink.
int most_in_flight(const Options& options, std::size_t item_bytes) {
  Runtime limited(options);
  std::atomic<int> consumed = 0;
  int most = 0;
  const auto make = [&, made = 0]() mutable {
    most = std::max(most, ++made - consumed);
    return made <= 100 ? std::optional(Buffer(item_bytes)) : std::nullopt;
  };
  const auto consume = [&consumed](const Buffer& /*item*/, Firing& firing) {
    firing.sleep_for(200us);
    ++consumed;
  };
  limited.run(pipeline(make, consume));
  return most;
}

}  // namespace

TEST_CASE("the report counts each node's instructions on the rank that fired them" *
          doctest::test_suite("live")) {
  std::atomic<std::uint64_t> fired_here = 0;
  const auto count = [&fired_here](int number) {
    ++fired_here;
    return number;
  };
  const auto copies = [](int n, int parts) {
    return std::vector<int>(static_cast<std::size_t>(parts), n);
  };
  const auto first = [](const std::vector<int>& parts) { return parts.front(); };
  const Report report = runtime().run(
      pipeline(from(count_to(50)), scm(3, copies, stage("work", count), first), ignore));

  CHECK(report.ages == 50);
  CHECK_FALSE(report.cancelled);
  CHECK(report.elapsed > 0s);
  CHECK(firings(report, "work").at(static_cast<std::size_t>(runtime().rank())) == fired_here);
  CHECK(total_fired(report, "work") == 150);
  for (const char* node : {"from", "split", "merge", "sink"}) {
    CHECK(total_fired(report, node) == 50);
  }
  CHECK_THROWS_AS(firings(report, "missing"), std::out_of_range);
}

TEST_CASE("a farm uses every rank") {
  // On a busy machine a rank may be kept from its processor for a while, so the stream goes on
  // until each has been heard from.
  std::set<Rank> ranks_seen;
  std::atomic<bool> all_seen = false;
  const auto until_all_seen = [&all_seen, left = 100'000]() mutable {
    return all_seen || left == 0 ? std::nullopt : std::optional(left--);
  };
  const auto wait = [](int /*number*/, Firing& firing) {
    firing.sleep_for(5ms);
    return firing.rank();
  };
  const auto note = [&](Rank rank) {
    ranks_seen.insert(rank);
    all_seen = std::ssize(ranks_seen) == runtime().ranks();
  };
  if (overlaps_ages()) {
    const Report report = runtime().run(pipeline(until_all_seen, farm(wait), note));
    CHECK(std::ranges::count(firings(report, "stage"), 0) == 0);
  }
}

TEST_CASE("a source runs no further ahead of a slow sink than the window and its bytes allow" *
          doctest::test_suite("live")) {
  CHECK(most_in_flight({.window = 1}, 10) <= 1);
  CHECK(most_in_flight({.window = 3}, 10) <= 3);
  CHECK(most_in_flight({.workers = 4, .window_bytes = 1000}, 1000) <= runtime().ranks());
  CHECK(most_in_flight({.workers = 1, .batch = 1}, 10) <= 2 + (3 * runtime().ranks()));
}

TEST_CASE("any one rank can cancel a run, whose ages in flight then finish" *
          doctest::test_suite("live")) {
  for (Rank canceller = 0; canceller < runtime().ranks(); ++canceller) {
    std::uint64_t made = 0;
    std::vector<int> results;
    const auto count = [&made] { return std::optional(static_cast<int>(made++)); };
    Run run = runtime().start(pipeline(count, farm(same), collect(results)));
    const std::jthread other([&] {
      std::this_thread::sleep_for(5ms);
      if (runtime().rank() == canceller) {
        run.cancel();
      }
    });
    const Report report = run.wait();
    CHECK(report.cancelled);
    CHECK(made == on_rank_0(report.ages));
    CHECK(results == count_to(static_cast<int>(made)));
    CHECK(run.wait().ages == report.ages);
  }
}

TEST_CASE("a run that is dropped is cancelled and waited for") {
  {
    const Run dropped =
        runtime().start(pipeline(endless_count(), [held = Counted()](int /*n*/) {}));
  }
  CHECK(Counted::alive == 0);
}

TEST_CASE("a run that outlives its runtime has been cancelled") {
  std::optional<Runtime> brief(std::in_place);
  Run run = brief->start(pipeline(endless_count(), farm(same), ignore));
  brief.reset();
  run.cancel();
  CHECK(run.wait().cancelled);
}

TEST_CASE("several runs can be under way, and be waited for in any order") {
  std::vector<int> first_results;
  std::vector<int> second_results;
  Run first = runtime().start(pipeline(from(count_to(300)), farm(same), collect(first_results)));
  Run second = runtime().start(pipeline(from(count_to(200)), farm(same), collect(second_results)));
  CHECK(second.wait().ages == 200);
  CHECK(first.wait().ages == 300);
  CHECK(first_results == on_rank_0(count_to(300)));
  CHECK(second_results == on_rank_0(count_to(200)));
}

TEST_CASE("a sequential run fires everything on rank 0's calling thread") {
  Runtime sequential({.sequential = true});
  std::set<std::thread::id> threads;
  const auto note_thread = [&threads](int number) {
    threads.insert(std::this_thread::get_id());
    return number;
  };
  sequential.run(pipeline(from(count_to(20)), note_thread, farm(note_thread), note_thread, ignore));
  CHECK(threads == on_rank_0(std::set{std::this_thread::get_id()}));
}

TEST_CASE("a wrong option on one rank is refused on all" * doctest::test_suite("live")) {
  const int workers = runtime().rank() == runtime().ranks() - 1 ? 0 : 1;
  CHECK_THROWS_WITH_AS(Runtime({.workers = workers}),
                       "the number of workers must be from 1 to 4096, not 0", UsageError);
}

TEST_CASE("a thousand runs follow each other") {
  int total = 0;
  for (int round = 0; round < 1000; ++round) {
    runtime().run(pipeline(from(count_to(3)), farm(same), fold(total, std::plus())));
  }
  CHECK(total == on_rank_0(3000));
}

TEST_CASE("a hundred runtimes come and go, two at a time" * doctest::test_suite("live")) {
  int first_total = 0;
  int second_total = 0;
  for (int round = 0; round < 50; ++round) {
    Runtime first;
    Runtime second;
    Run run = first.start(pipeline(from(count_to(5)), farm(same), fold(first_total, std::plus())));
    second.run(pipeline(from(count_to(4)), farm(same), fold(second_total, std::plus())));
    run.wait();
  }
  CHECK(first_total == on_rank_0(500));
  CHECK(second_total == on_rank_0(300));
}
