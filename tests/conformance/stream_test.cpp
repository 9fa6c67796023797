// Programs that are not chains, and shared values.

#include <memory>
#include <ranges>
#include <string>
#include <tuple>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using doctest::Contains;

namespace {

using Pairs = std::vector<std::tuple<int, int>>;

Pairs pairs_below(int limit) {
  Pairs pairs;
  for (const int number : count_to(limit)) {
    pairs.emplace_back(number, number);
  }
  return pairs;
}

std::vector<int> two_of(int number) {
  return {number, number};
}

}  // namespace

TEST_CASE("the readers of a stream share each item, even one that cannot be copied") {
  std::vector<int> plain;
  std::vector<int> negated;
  GraphBuilder graph;
  const auto items = graph.add(from(count_to(50))) | [](int n) { return Counted(n); };
  items | &Counted::number | collect(plain);
  items | farm([](const Counted& item) { return -item.number(); }) | collect(negated);
  CHECK(runtime().run(graph).ages == 50);
  CHECK(plain == on_rank_0(count_to(50)));
  CHECK(std::ranges::equal(negated, plain, {}, std::negate()));
  CHECK(Counted::alive == 0);
}

TEST_CASE("a shared stream of vectors goes through the skeletons that need items of their own") {
  GraphBuilder graph;
  const auto lists = graph.add(from(std::vector<std::vector<int>>{{1, 2}, {3}}));
  const auto is_short = [](const std::vector<int>& list) { return list.size() < 3; };
  const auto lengthen = [](std::vector<int> list) {
    list.push_back(10);
    return list;
  };
  const auto sum = data_farm(std::identity(), 0, std::plus());
  Pairs results;
  const auto before = lists | sum;
  zip(before, lists | loop_while(is_short, lengthen) | sum) | collect(results);
  runtime().run(graph);
  CHECK(results == on_rank_0(Pairs{{3, 13}, {3, 23}}));
}

TEST_CASE("a zip ends with its shortest input, and stops a source that nothing else reads") {
  for (const int length : {0, 1, 40}) {
    Pairs results;
    GraphBuilder graph;
    const auto endless =
        graph.add(endless_count()) | flat_map([](int n) { return std::views::iota(n); });
    zip(endless, graph.add(from(count_to(length))) | farm(throw_on(-1))) | collect(results);
    const Report report = runtime().run(graph);
    CHECK(results == on_rank_0(pairs_below(length)));
    CHECK(std::cmp_equal(report.ages, length));
    CHECK_FALSE(report.cancelled);
  }
}

TEST_CASE("a source goes on past the end of a zip for its other readers") {
  Pairs zipped;
  std::vector<int> all;
  GraphBuilder graph;
  const auto longer = graph.add(from(count_to(600)));
  zip(longer, graph.add(from(count_to(3)))) | collect(zipped);
  longer | collect(all);
  runtime().run(graph);
  CHECK(zipped == on_rank_0(pairs_below(3)));
  CHECK(all == on_rank_0(count_to(600)));
}

TEST_CASE("a failure in a zip's input counts only if the zip gets that far") {
  for (const int fatal : {9, 10, 11}) {
    Pairs results;
    GraphBuilder graph;
    const auto failing = graph.add(endless_count()) | farm(throw_on(fatal));
    zip(graph.add(from(count_to(10))), failing) | collect(results);
    CHECK(failure_of(graph).reason() == (fatal == 9 ? "bad item 9" : "the run did not fail"));
    CHECK(results == on_rank_0(pairs_below(std::min(fatal, 10))));
  }
}

TEST_CASE("a failure stops the other streams of its run, even endless ones") {
  GraphBuilder graph;
  graph.add(pipeline(endless_count(), ignore));
  graph.add(pipeline(endless_count(), throw_on(20), ignore));
  CHECK(failure_of(graph).reason() == "bad item 20");
}

TEST_CASE("a failure stops an endless flat_map beside it") {
  GraphBuilder graph;
  const auto numbers = graph.add(endless_count());
  numbers | throw_on(0) | ignore;
  numbers | flat_map([](int n) { return std::views::iota(n); }) | ignore;
  CHECK(failure_of(graph).reason() == "bad item 0");
}

TEST_CASE("a failure past a zip's end does not hide one to finish") {
  struct Flusher {
    int operator()(int number) const { return number; }
    static void finish() { throw std::runtime_error("disk full"); }
  };
  GraphBuilder graph;
  auto failing = graph.add(endless_count()) | throw_on(3) | Flusher();
  zip_with(std::plus(), std::move(failing), graph.add(from(count_to(3)))) | ignore;
  CHECK(failure_of(graph).reason() == "disk full");
}

TEST_CASE("an absent item bypasses all of an itermem's body") {
  const auto add_up = make_skeleton([](const auto& pairs) {
    const auto add = [](std::optional<int> state, std::optional<int> item) {
      const int sum = state.value_or(-100) + item.value_or(0);
      return std::pair(sum, sum);
    };
    using Pair = std::pair<int, int>;
    return zip_with(add, pairs | &Pair::first, pairs | &Pair::second);
  });
  const auto is_odd = [](int number) { return number % 2 == 1; };
  CHECK(results_of<int>(count_to(6), pipeline(filter(is_odd), itermem(0, add_up))) ==
        on_rank_0(std::vector{1, 4, 9}));
}

TEST_CASE("a zip's function sees an absent item if it takes an optional") {
  std::vector<int> results;
  GraphBuilder graph;
  const auto odd = graph.add(from(count_to(4))) | filter([](int n) { return n % 2 == 1; });
  const auto add = [](int first, std::optional<int> second) {
    return first + second.value_or(100);
  };
  const auto sums = zip_with(add, graph.add(endless_count()), odd);
  sums | collect(results);
  std::vector<int> products;
  zip_with(std::multiplies(), sums, odd) | collect(products);
  runtime().run(graph);
  CHECK(results == on_rank_0(std::vector{100, 2, 102, 6}));
  CHECK(products == on_rank_0(std::vector{2, 18}));
}

TEST_CASE("a zip of moved streams takes items that cannot be copied") {
  const auto box = [](int number) { return std::make_unique<int>(number); };
  int total = 0;
  GraphBuilder graph;
  auto first = graph.add(from(count_to(5))) | box;
  zip(std::move(first), graph.add(endless_count()) | box) |
      [&total](const auto& both) { total += *std::get<0>(both) * *std::get<1>(both); };
  runtime().run(graph);
  CHECK(total == on_rank_0(30));
}

TEST_CASE("a stream is not zipped with its own renumbering, however far back that lies") {
  GraphBuilder graph;
  const auto numbers = graph.add(endless_count());
  const auto sums = zip_with(std::plus(), numbers, graph.add(endless_count()));
  zip_with(std::plus(), sums, numbers | flat_map(two_of)) | ignore;
  CHECK_THROWS_WITH_AS(runtime().run(graph),
                       Contains(R"(zips the stream of "count" with a renumbering)"), Error);
}

TEST_CASE("streams that drift apart are reported as a stall, after the sink has finished") {
  Pairs results;
  GraphBuilder graph;
  const auto numbers = graph.add(endless_count());
  const auto first_three = [](int n) { return std::vector<int>(n < 3 ? 1 : 0, n); };
  const auto many = numbers | flat_map(stage("many", [](int n) { return std::vector{n}; }));
  zip(many, numbers | flat_map(stage("few", first_three))) | collect(results);
  const Error error = failure_of(graph);
  CHECK(error.what() ==
        Contains(R"(stalled: "zip" at age 3 waits for input 1 from "few"; "count" at)"));
  CHECK(error.node() == "zip");
  CHECK(error.tag() == Tag{.age = 3});
  CHECK(results == on_rank_0(pairs_below(3)));
}

TEST_CASE("a builder that is misused says how") {
  GraphBuilder graph;
  auto numbers = graph.add(endless_count());
  const auto kept = numbers;
  CHECK_THROWS_WITH(zip(numbers, GraphBuilder().add(endless_count())),
                    Contains("different graphs"));
  numbers | ignore;
  std::move(numbers) | sink("taker", ignore);
  CHECK_THROWS_WITH(runtime().run(graph), Contains(R"("taker" moves the items of "count")"));
  CHECK_THROWS_WITH(kept | ignore, Contains("has been run"));
  CHECK_THROWS_WITH(graph.add(endless_count()), Contains("has been run"));
}

TEST_CASE("every instruction reads rank 0's shared value, in any run") {
  const auto table = shared(std::vector<int>(3000, 1 + runtime().rank()));
  int loads = 0;
  const auto offset = shared(deferred([&loads] { return 10 * ++loads; }));
  CHECK_THROWS_WITH(*table, Contains("before a run has delivered it"));
  const auto look_up = [table, &offset](int n) {
    return table->at(static_cast<std::size_t>(n)) + *offset;
  };
  for (int round = 0; round < 2; ++round) {
    CHECK(results_of<int>(count_to(100), farm(look_up)) == on_rank_0(std::vector<int>(100, 11)));
  }
  CHECK(*offset == 10);
  CHECK(loads == on_rank_0(1));
}

TEST_CASE("a shared value that cannot be made fails one run on every rank") {
  const auto broken = shared(deferred([] { return throw_on(0)(0); }));
  const auto sound = shared(7);
  CHECK(failure_of(pipeline(from(count_to(1)), ignore)).reason() == "bad item 0");
  CHECK(call(runtime(), [&sound](int n) { return n + *sound; }, 1) == 8);
  CHECK_THROWS_AS(*broken, Error);
}

TEST_CASE("ranks that share different values are refused" * doctest::test_suite("live")) {
  std::vector<Shared<int>> extra;
  if (runtime().rank() == 1) {
    extra.push_back(shared(1));
  }
  const bool is_refused = failure_of(pipeline(from(count_to(1)), ignore)).rank() == 1;
  CHECK(is_refused == (runtime().ranks() > 1));
}
