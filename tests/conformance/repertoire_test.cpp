// The edges of each skeleton. nesting_test.cpp checks their usual results.

#include <memory>
#include <ranges>
#include <set>
#include <string>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

bool is_even(int number) {
  return number % 2 == 0;
}

int add_up(const std::vector<int>& numbers) {
  return std::reduce(numbers.begin(), numbers.end());
}

auto count_from(int first) {
  return std::views::iota(first);
}

}  // namespace

TEST_CASE("a data farm takes any length, and its total has the type that accumulate returns") {
  const std::vector<std::vector<int>> items{{}, {1}, count_to(3000)};
  const auto halve = [](int number) { return number / 2.0; };
  CHECK(results_of<double>(items, data_farm(halve, 0, std::plus())) ==
        on_rank_0(std::vector{0.0, 0.5, 3000 * 2999 / 4.0}));
}

/// As docs/architecture.md has it, for few workers.
constexpr int furthest_ahead = 8192;

TEST_CASE("a data farm runs only a bounded number of elements ahead of a slow first one") {
  std::atomic<int> started = 0;
  const auto compute = [&started](int number, Firing& firing) {
    ++started;
    firing.sleep_for(number == 0 ? 50ms : 0ms);
    return number == 0 ? started.load() : 0;
  };
  CHECK(call(runtime(), data_farm(compute, 0, std::plus()), count_to(40'000)) <= furthest_ahead);
}

TEST_CASE("a data farm skips the elements after one that has failed") {
  std::atomic<int> started = 0;
  const auto compute = [&started](int number) { return throw_on(3)(number) + ++started; };
  CHECK_THROWS_WITH(call(runtime(), data_farm(compute, 0, std::plus()), count_to(40'000)),
                    doctest::Contains("at age 0 [3] on rank"));
  CHECK(started <= 3 + furthest_ahead);
}

TEST_CASE("a task farm's problem may divide into nothing") {
  const auto never = [](int /*n*/) { return false; };
  const auto count_nodes = [](const std::vector<int>& below) { return 1 + add_up(below); };
  CHECK(call(runtime(), task_farm(never, throw_on(-1), count_to, count_nodes), 10) == 1024);
}

// Each level costs ThreadSanitizer most of a millisecond, and shows it nothing new.
#ifdef __SANITIZE_THREAD__
constexpr int deep_levels = 2000;
#else
constexpr int deep_levels = 100'000;
#endif

TEST_CASE("a task farm goes very deep, and a failure there has a short message") {
  const auto is_zero = [](int number) { return number == 0; };
  const auto step_down = [](int number) { return std::vector{number - 1}; };
  const auto count_levels = [](const std::vector<int>& below) { return below.front() + 1; };
  CHECK(call(runtime(), task_farm(is_zero, throw_on(-1), step_down, count_levels), deep_levels) ==
        deep_levels);
  CHECK_THROWS_WITH(call(runtime(), task_farm(is_zero, throw_on(0), step_down, count_levels), 1000),
                    doctest::Contains("[0][0]... (1000 deep) on rank"));
}

TEST_CASE("the tags in a loop count its rounds") {
  const auto is_short = [](const std::string& text) { return text.size() < 20; };
  const auto append_tag = [](const std::string& text, Firing& firing) {
    return text + to_string(firing.tag());
  };
  CHECK(call(runtime(), loop_while(is_short, append_tag), std::string()) ==
        "age 0 [0]age 0 [1]age 0 [2]");
}

TEST_CASE("the sides of a branch may be sinks") {
  std::vector<int> even;
  std::vector<int> odd;
  runtime().run(pipeline(from(count_to(5)), branch(is_even, collect(even), collect(odd))));
  CHECK(even == on_rank_0(std::vector{0, 2, 4}));
  CHECK(odd == on_rank_0(std::vector{1, 3}));
}

TEST_CASE("a filter keeps the ages, and flat_map numbers them anew") {
  const auto age_of = [](int /*n*/, Firing& firing) { return firing.age(); };
  CHECK(results_of<Age>(count_to(5), pipeline(filter(is_even), age_of)) ==
        on_rank_0(std::vector<Age>{0, 2, 4}));
  CHECK(results_of<Age>(count_to(4), pipeline(filter(is_even), flat_map(count_to), age_of)) ==
        on_rank_0(std::vector<Age>{0, 1}));
}

TEST_CASE("flat_map may return a view of its item") {
  const auto backwards = [](const std::string& word) { return word | std::views::reverse; };
  const std::vector<std::string> words{"ab", "", "cd"};
  CHECK(results_of<char>(words, flat_map(backwards)) == on_rank_0(std::vector{'b', 'a', 'd', 'c'}));
  CHECK(results_of<char>(words, farm(flat_map(backwards))) ==
        on_rank_0(std::vector{'b', 'a', 'd', 'c'}));
}

TEST_CASE("flat_map keeps its item for a range that only looks like a container") {
  struct Letters {
    auto begin() const { return word->begin(); }
    auto end() const { return word->end(); }
    const std::string* word;
  };
  const auto letters = [](const std::string& word) { return Letters{&word}; };
  CHECK(results_of<char>(std::vector(2, std::string(40, 'x')), farm(flat_map(letters))) ==
        on_rank_0(std::vector(80, 'x')));
}

TEST_CASE("the vector that sliding's result converts to lives as long as that result") {
  const auto first_two = [](const std::vector<int>& last) { return last | std::views::take(2); };
  CHECK(results_of<int>(count_to(4), pipeline(sliding(3), flat_map(first_two))) ==
        on_rank_0(std::vector{0, 1, 1, 2}));
}

TEST_CASE("a failure or a cancellation ends an endless flat_map") {
  CHECK(failure_of(pipeline(endless_count(), flat_map(count_from), throw_on(700), ignore)).tag() ==
        Tag{.age = 700});
  Run run = runtime().start(pipeline(endless_count(), flat_map(count_from), ignore));
  run.cancel();
  CHECK(run.wait().cancelled);
}

TEST_CASE("of failures before and after a flat_map, the one that a plain loop meets is reported") {
  const auto ten_of = [](int number) { return std::vector<int>(10, number); };
  for (const int later_fatal : {1, 5}) {
    std::vector<int> results;
    const Error error =
        failure_of(pipeline(endless_count(), stage("before", throw_on(2)), flat_map(ten_of),
                            stage("after", throw_on(later_fatal)), collect(results)));
    CHECK(error.node() == (later_fatal == 1 ? "after" : "before"));
    CHECK(results.size() == on_rank_0(later_fatal == 1 ? 10U : 20U));
  }
}

TEST_CASE("sliding gives a range that converts to a vector, and nothing for too few items") {
  using Lists = std::vector<std::vector<int>>;
  CHECK(results_of<std::vector<int>>(count_to(4), sliding(3)) ==
        on_rank_0(Lists{{0, 1, 2}, {1, 2, 3}}));
  CHECK(results_of<int>(count_to(2), pipeline(sliding(3), add_up)).empty());
  static_assert(std::ranges::random_access_range<Recent<int>> && sendable<Recent<int>>);
  CHECK_THROWS_AS(sliding(0), UsageError);
}

TEST_CASE("the rest of a pipeline goes on while an itermem's body is busy") {
  std::atomic<int> made = 0;
  const auto count = [&made] { return made < 4 ? std::optional(made++) : std::nullopt; };
  const auto wait_for_source = [&made](std::pair<int, int> pair, Firing& firing) {
    for (int tries = 0; tries < 20'000 && made < 3; ++tries) {
      firing.sleep_for(1ms);
    }
    return std::pair(pair.first + pair.second, made >= 3 ? pair.first : -1);
  };
  if (overlaps_ages()) {
    std::vector<int> results;
    runtime().run(pipeline(count, itermem(10, wait_for_source), collect(results)));
    CHECK(results == on_rank_0(std::vector{10, 10, 11, 13}));
  }
}

TEST_CASE("an unordered farm gives every result, and lets any number pass a slow one") {
  std::multiset<int> seen;
  std::atomic<int> delivered = 0;
  const auto first_is_last = [&delivered](std::unique_ptr<int> number, Firing& firing) {
    for (int tries = 0; overlaps_ages() && *number == 0 && delivered < 599 && tries < 20'000;
         ++tries) {
      firing.sleep_for(1ms);
    }
    return number;
  };
  int last = -1;
  const auto record = [&](std::unique_ptr<int> number) {
    seen.insert(last = *number);
    ++delivered;
  };
  const auto box = [](int number) { return std::make_unique<int>(number); };
  runtime().run(pipeline(from(count_to(600)),
                         unordered_farm(on_rank(0, pipeline(box, first_is_last))), record));
  CHECK(std::vector(seen.begin(), seen.end()) == on_rank_0(count_to(600)));
  CHECK((last == 0) == (overlaps_ages() && runtime().rank() == 0));
}

TEST_CASE("an unordered farm that fails still gives the ages before the failure") {
  std::set<int> seen;
  const auto fail_early = [](int number, Firing& firing) {
    firing.sleep_for(number < 5 ? 5ms : 0ms);
    return throw_on(5)(number);
  };
  CHECK(failure_of(pipeline(endless_count(), unordered_farm(fail_early), collect(seen))).tag() ==
        Tag{.age = 5});
  CHECK(std::distance(seen.begin(), seen.lower_bound(6)) == on_rank_0(5));
}

TEST_CASE("a pin puts a source, a farm or a sink on its rank") {
  const Rank last = runtime().ranks() - 1;
  const auto rank_of = [](int /*n*/, Firing& firing) { return firing.rank(); };
  const Report report = runtime().run(
      pipeline(on_rank(last, from(count_to(30))), farm(throw_on(-1)),
               on_rank(last / 2, farm(stage("work", rank_of))), on_rank(last, ignore)));
  CHECK(firings(report, "from").back() == 30);
  CHECK(firings(report, "work")[static_cast<std::size_t>(last / 2)] == 30);
  CHECK(firings(report, "sink").back() == 30);
}

TEST_CASE("a place that the job lacks is an error, except in sequential mode") {
  const auto program = pipeline(on_host("no-such-host", from(count_to(3))), ignore);
  CHECK(failure_of(program).node() == (is_sequential() ? "" : "from"));
}
