#include <string>
#include <utility>
#include <vector>

#include "conformance/filter_fixture.hpp"

namespace tagflow::testing {
namespace {

template <class Work>
std::string reason_for(const Rates& rates, const Work& work) {
  const IntGraph graph = stateless_filter<int, int>("liar", rates, work);
  const Error error = failure_of(pipeline(from(count_to(10)), graph, ignore));
  CHECK(error.node() == "liar");
  return error.reason();
}

IntGraph fails_in_lanes(int fatal) {
  return simd_filter<int, int>("fragile", {.pop = 1, .push = 1}, [fatal](auto& in, auto& out) {
    out.push(each_lane(throw_on(fatal), in.pop()));
  });
}

IntGraph fails_in_order(int fatal) {
  return stateful_filter<int, int>("fragile", {.pop = 1, .push = 1}, [fatal](auto& in, auto& out) {
    out.push(throw_on(fatal)(in.pop()));
  });
}

/// The items that reach the sink, on rank 0, and the error.
std::pair<std::size_t, Error> outcome_of(const IntGraph& graph, int length) {
  std::vector<int> results;
  Error error = failure_of(pipeline(from(count_to(length)), graph, collect(results)));
  return {results.size(), std::move(error)};
}

}  // namespace

TEST_CASE("rates that do not balance are refused, by the name of the edge") {
  CHECK(
      complaint_about(split_join("fan", duplicate(),
                                 {window_sum("a", 1, 1, 1), window_sum("b", 2, 3, 2)},
                                 round_robin())) ==
      R"(the rates do not balance on the edge from "b" to "fan join": it gets 3 for every 2 that "fan join" takes from it)");
  CHECK(
      complaint_about(feedback_loop("echo", round_robin(), identity_filter<int>(), duplicate(),
                                    identity_filter<int>(), {0})) ==
      R"(the rates do not balance on the edge from "echo way back" to "echo join": it gets 2 for every 1 that "echo join" takes from it)");
}

TEST_CASE("a starved loop is refused, by the name of the edge") {
  const auto loop = [](const IntGraph& way_back, const std::vector<int>& tokens) {
    return feedback_loop("echo", round_robin(), window_sum("add", 2, 1, 2), duplicate(), way_back,
                         tokens);
  };
  const IntGraph peeking = window_sum("sum", 1, 1, 3);
  CHECK(
      complaint_about(loop(peeking, {0, 0})) ==
      R"(a feedback loop is starved: the edge from "echo way back" to "echo join" runs dry after 2 items; give it more initial tokens)");
  CHECK(loop(peeking, {0, 0, 0}).outputs_for(10) == 10);

  const IntGraph leaky =
      stateless_filter<int, int>("leak", {.pop = 1, .push = dynamic}, [](auto& in, auto& out) {
        if (const int total = in.pop(); total < 6) {
          out.push(total);
        }
      });
  const auto [count, error] = outcome_of(loop(leaky, {0}), 10);
  CHECK(count == on_rank_0<std::size_t>(4));
  CHECK(
      error.reason() ==
      R"(its feedback loop is starved: the edge from "echo way back" to "echo join" has run dry)");
}

TEST_CASE("rates and weights that make no sense are refused at once") {
  const auto refuses = [](const auto& make, const char* words) {
    CHECK_THROWS_WITH_AS(make(), doctest::Contains(words), Error);
  };
  const IntGraph same = identity_filter<int>();
  refuses([] { window_sum("a", 0, 1, 1); }, "has 0 as its pop rate");
  refuses([] { window_sum("a", 1, -2, 1); }, "has -2 as its push rate");
  refuses([] { window_sum("a", 3, 1, 2); }, "peeks at 2 items but pops 3");
  refuses([] { window_sum("a", 1, 1, 1 << 30); }, "must be from 0 to 268435456");
  refuses(
      [] {
        pipeline(window_sum("a", 1, 1 << 20, 1), window_sum("b", 1, 1 << 20, 1)).steady_state();
      },
      R"(with the rates of "b", one iteration)");
  refuses(
      [] { stateless_filter<Counted, int>("a", {.pop = dynamic, .push = 1}, [](auto&, auto&) {}); },
      "could not put back items that only move");
  refuses([&] { split_join("fan", round_robin(1, 0), {same, same}, round_robin()); },
          "a weight of 0");
  refuses([&] { split_join("fan", duplicate(), {same, same}, round_robin(1, 1, 1)); },
          "3 weights for 2 branches");
  refuses([] { split_join("fan", duplicate(), std::vector<IntGraph>(), round_robin()); },
          "no branches");
}

TEST_CASE("a filter that breaks its rates fails the run, and reads nothing that it should not") {
  const Rates rates{.pop = 1, .push = 1, .peek = 2};
  CHECK(reason_for(rates, [](auto& in, auto& out) { out.push(in.peek(2)); }) ==
        "it has declared that it peeks at 2, but peeks at 3");
  CHECK(reason_for(rates, [](auto& in, auto& out) { out.push(in.peek(-1)); }) ==
        "it peeks at a negative index");
  CHECK(reason_for(rates, [](auto& in, auto& out) { out.push(in.peek(0)); }) ==
        "it has declared that it pops 1, but pops 0");
  CHECK(reason_for(rates, [](auto& in, auto& /*out*/) { in.pop(); }) ==
        "it has declared that it pushes 1, but pushes 0");
  CHECK(reason_for(rates, [](auto& in, auto& out) {
          out.push(in.pop());
          out.push(0);
        }) == "it has declared that it pushes 1, but pushes more");
  CHECK(reason_for({.pop = dynamic, .push = dynamic}, [](auto& /*in*/, auto& /*out*/) {}) ==
        "it neither pops nor pushes, and so would fire for ever");
  CHECK(reason_for({.pop = dynamic, .push = 1}, [](auto& /*in*/, auto& out) { out.push(0); }) ==
        "it keeps pushing, and pops nothing");
  CHECK(reason_for({.pop = dynamic, .push = 1, .peek = 2}, [](auto& in, auto& out) {
          out.push(in.peek(2));
        }) == "it has declared that it peeks at 2, but peeks at 3");
  CHECK(reason_for(rates, [portal = Portal<int>("gain")](auto& /*in*/, auto& out) {
          out.send(portal, 1);
        }) == R"(it sends to "gain", but has not declared `sends` for that)");
}

TEST_CASE("a filter's failure names its iteration, and all that does not depend on it comes out") {
  constexpr int fatal = 1501;
  for (const IntGraph& fragile : {fails_in_lanes(fatal), fails_in_order(fatal)}) {
    const auto [count, error] = outcome_of(pipeline(fragile, window_sum("sum", 2, 1, 2)), 4000);
    CHECK(count == on_rank_0<std::size_t>(750));
    CHECK(error.node() == "fragile");
    CHECK(error.tag() == Tag{750, {{1}}});
    CHECK(
        std::string(error.what()).starts_with(R"(node "fragile" failed at age 750 [1] on rank )"));
    CHECK(error.reason() == "bad item 1501");

    // The other branch looks far ahead, and fails too, but for a later output.
    const IntGraph other =
        pipeline(fails_in_lanes(fatal + 300), window_sum("sum", 1, 1, 200), running_total());
    const auto [pairs, first] =
        outcome_of(split_join("fan", duplicate(), {other, fragile}, round_robin()), 4000);
    CHECK(pairs == on_rank_0<std::size_t>((2 * fatal) + 1));
    CHECK(first.reason() == "bad item 1501");
  }
}

TEST_CASE("a chunk in which a filter fails gives its items up to there") {
  std::vector<int> results;
  const Error error = failure_of(pipeline(from(chunks_of(count_to(4000), {1000})),
                                          fails_in_lanes(2500), collect_items(results)));
  CHECK(error.tag() == Tag{2500});
  CHECK(results == on_rank_0(count_to(2500)));
  CHECK_THROWS_WITH_AS(call(runtime(), fails_in_lanes(5), count_to(9)),
                       doctest::Contains("bad item 5"), Error);
}

TEST_CASE("a stateful filter's failure counts even if no output waits for it") {
  const IntGraph graph = split_join(
      "fan", duplicate(), {window_sum("sum", 1, 1, 20), fails_in_order(5)}, round_robin());
  CHECK(outcome_of(graph, 10).second.reason() == "bad item 5");
}

TEST_CASE("the items before a failure upstream still pass a filter graph") {
  std::vector<int> results;
  const Error error = failure_of(pipeline(from(count_to(3000)), stage("before", throw_on(2000)),
                                          window_sum("sum", 1, 1, 2), collect(results)));
  CHECK(error.node() == "before");
  CHECK(results.size() == on_rank_0<std::size_t>(1999));
}

}  // namespace tagflow::testing
