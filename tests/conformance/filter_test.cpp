#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "conformance/filter_fixture.hpp"

namespace tagflow::testing {
namespace {

/// Gives `count` copies of `item` for each such pair. A count over 9 is a chain of digits.
struct RunExpander {
  int runs = 0;

  void operator()(InputTape<int>& in, OutputTape<int>& out) {
    // It changes its state and pushes before it knows whether its input is all there.
    out.push(-++runs);
    int count = 0;
    for (int digit = 9; digit == 9; count += digit) {
      digit = in.pop();
    }
    const int item = in.pop();
    for (; count > 0; --count) {
      out.push(item);
    }
  }
};

struct Differ {
  int last = 0;

  void begin(InputTape<int>& in, OutputTape<int>& /*out*/) { last = in.pop(); }
  void operator()(InputTape<int>& in, OutputTape<int>& out) {
    const int item = in.pop();
    out.push(item - std::exchange(last, item));
  }
};

/// Neither sendable nor default-constructible.
struct Text {
  explicit Text(std::string letters) : text(std::move(letters)) {}
  std::string text;
  bool operator==(const Text&) const = default;
};

}  // namespace

TEST_CASE("a filter peeks ahead, and gives only what its items allow") {
  check_any_cutting(window_sum("sum", 2, 1, 3), count_to(8), {3, 9, 15});
  check_any_cutting(window_sum("sum", 2, 1, 3), count_to(2), {});
  CHECK(pipeline(window_sum("a", 2, 3, 5), window_sum("b", 4, 1, 4)).steady_state() ==
        SteadyState{8, 3});
}

TEST_CASE("a split-join deals and merges by its weights") {
  const IntGraph negate = each_item("negate", std::negate());
  check_any_cutting(
      split_join("deal", round_robin(2, 1), {identity_filter<int>(), negate}, round_robin(2, 1)),
      count_to(7), {0, 1, -2, 3, 4, -5, 6});
  check_any_cutting(split_join("both", duplicate(), {negate, running_total()}, round_robin()),
                    {1, 2, 3}, {-1, 1, -2, 3, -3, 6});
  const std::vector<IntGraph> rows(2, identity_filter<int>());
  check_any_cutting(split_join("transpose", round_robin(3), rows, round_robin()), count_to(6),
                    {0, 3, 1, 4, 2, 5});
  check_any_cutting(identity_filter<int>(), count_to(3), count_to(3));
}

TEST_CASE("a feedback loop begins with its initial tokens") {
  const IntGraph echo = feedback_loop("echo", round_robin(), window_sum("add", 2, 1, 2),
                                      duplicate(), identity_filter<int>(), {1, 2});
  check_any_cutting(echo, {10, 20, 30, 40, 50}, {11, 22, 41, 62, 91});
  CHECK(echo.outputs_for(1'000'000'000'000) == 1'000'000'000'000);
}

TEST_CASE("an initial firing has rates of its own, and fires even on an empty stream") {
  check_any_cutting(stateful_filter<int, int>("differ", {.pop = 1, .push = 1}, Differ(),
                                              initially({.pop = 1}, &Differ::begin)),
                    {5, 7, 4}, {2, -3});
  const IntGraph causal = pipeline(delay_filter<int>({100, 200}), window_sum("sum", 1, 1, 2));
  check_any_cutting(causal, {1, 2}, {300, 201, 3});
  check_any_cutting(causal, {}, {300});
}

TEST_CASE("a firing with dynamic rates that runs out of input is undone, and tried again") {
  const std::vector<int> runs{2, 7, 0, 8, 9, 1, 6, 9};
  const std::vector<int> expected{-1, 7, 7, -2, -3, 6, 6, 6, 6, 6, 6, 6, 6, 6, 6};
  for (const int most : {0, 3}) {
    const Rates rates{.pop = dynamic, .push = dynamic, .peek = most};
    const IntGraph expand = stateful_filter<int, int>("expand", rates, RunExpander());
    check_any_cutting(expand, runs, expected);
    CHECK_FALSE(expand.steady_state());
  }
}

TEST_CASE(
    "a decoder with a large state is not copied for each firing, and its output is the same") {
  struct CountedExpander : RunExpander {
    std::shared_ptr<std::atomic<int>> copies;

    explicit CountedExpander(std::shared_ptr<std::atomic<int>> count) : copies(std::move(count)) {}
    CountedExpander(CountedExpander&&) = default;
    CountedExpander(const CountedExpander& other) : RunExpander(other), copies(other.copies) {
      ++*copies;
    }
  };
  std::vector<int> runs;
  std::vector<int> expected;
  for (int run = 1; run <= 3000; ++run) {
    const auto nines = static_cast<std::size_t>(run % 500 == 0 ? 400 : 0);
    runs.insert(runs.end(), nines, 9);
    runs.insert(runs.end(), {1, run});
    expected.push_back(-run);
    expected.insert(expected.end(), (9 * nines) + 1, run);
  }
  const auto copies = std::make_shared<std::atomic<int>>();
  const IntGraph expand = stateful_filter<int, int>("expand", {.pop = dynamic, .push = dynamic},
                                                    CountedExpander(copies));
  CHECK(results_in_chunks(expand, runs, {1031}) == on_rank_0(expected));
  CHECK(*copies < 300);
}

TEST_CASE("filters pass strings, structs and bools, and items that can only be moved") {
  const auto spell = stateless_filter<int, std::string>(
      "spell", {.pop = 1, .push = 1},
      [](auto& in, auto& out) { out.push(std::string(20, 'x') + std::to_string(in.pop())); });
  const auto pass = stateful_filter<std::string, std::string>(
      "pass", {.pop = 1, .push = 1}, [](auto& in, auto& out) { out.push(in.pop()); });
  const auto pair_up = stateless_filter<std::string, Text>(
      "pair", {.pop = 1, .push = 1, .peek = 2}, [](auto& in, auto& out) {
        const std::string& first = in.pop();
        out.push(Text(first.substr(20) + in.peek(0).substr(20)));
      });
  check_any_cutting(pipeline(spell, pass, pair_up), count_to(4),
                    {Text("01"), Text("12"), Text("23")});

  const auto is_odd = stateless_filter<int, bool>(
      "odd", {.pop = 1, .push = 1}, [](auto& in, auto& out) { out.push(in.pop() % 2 == 1); });
  check_any_cutting(pipeline(is_odd, delay_filter<bool>({true})), count_to(3),
                    {true, false, true, false});

  const auto box = stateless_filter<int, Counted>(
      "box", {.pop = 1, .push = 1}, [](auto& in, auto& out) { out.push(Counted(in.pop())); });
  const auto swap =
      stateless_filter<Counted, Counted>("swap", {.pop = 2, .push = 2}, [](auto& in, auto& out) {
        Counted first = in.pop();
        out.push(in.pop());
        out.push(std::move(first));
      });
  const auto unbox = [](const Counted& item) { return item.number(); };
  const auto boxed = [](Counted item) { return item; };
  const auto halves =
      split_join("halves", round_robin(), {swap, identity_filter<Counted>()}, round_robin());
  CHECK(results_of<int>(count_to(6), pipeline(box, boxed, halves, unbox)) ==
        on_rank_0(std::vector{2, 1, 0, 3}));
  CHECK(Counted::alive == 0);
}

TEST_CASE("a filter graph mixes with other skeletons") {
  const auto twice = [](int item) { return 2 * item; };
  const auto is_large = [](int item) { return item > 2; };
  CHECK(results_of<int>(count_to(6), pipeline(farm(twice), filter(is_large),
                                              window_sum("sum", 1, 1, 2), running_total(),
                                              farm(twice))) == on_rank_0(std::vector{20, 48, 84}));

  CHECK(results_of<int>(chunks_of(count_to(4), {3}),
                        pipeline(running_total(), flat_map(std::identity()))) ==
        on_rank_0(std::vector{0, 1, 3, 6}));

  // Given chunks, it answers each with one, and so can stand where ages must be kept.
  const Items<int> sums = call(runtime(), window_sum("sum", 1, 1, 3), count_to(5));
  CHECK(sums == Items(std::vector{3, 6, 9}));
  const std::vector<std::array<int, 2>> pairs{{1, 2}, {3, 4}};
  CHECK(results_of<Items<int>>(pairs, window_sum("sum", 1, 1, 3)) ==
        on_rank_0(std::vector{Items<int>(), Items(std::vector{6, 9})}));
}

TEST_CASE("two filter graphs of one stream can be zipped, although one looks far ahead") {
  GraphBuilder graph;
  const auto items = graph.add(from(std::vector(1500, 1)));
  std::vector<int> results;
  zip_with(std::plus(), items | window_sum("wide", 1, 1, 500), items | running_total()) |
      collect(results);
  runtime().run(graph);
  CHECK(results.size() == on_rank_0<std::size_t>(1001));
  CHECK((results.empty() || results.back() == 1501));
}

TEST_CASE("neighbours are fused, stateless work is cut into blocks, and state is one serial node") {
  const IntGraph branch = pipeline(window_sum("wide", 1, 1, 8), running_total());
  std::vector<int> results;
  const Report report = runtime().run(pipeline(
      from(chunks_of(std::vector<int>(40'000, 1), {SIZE_MAX})), window_sum("first", 1, 1, 1),
      split_join("fan", duplicate(), {branch, branch}, round_robin()), collect_items(results)));
  CHECK(total_fired(report, "first to wide#2") >= 4);
  CHECK(total_fired(report, "total to total#2") == 1);
  CHECK(results.size() == on_rank_0<std::size_t>(79'986));
}

}  // namespace tagflow::testing
