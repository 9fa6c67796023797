#include <string>
#include <utility>
#include <vector>

#include "conformance/filter_fixture.hpp"

namespace tagflow::testing {
namespace {

/// Adds the last message to each item.
struct Shifter {
  int shift = 0;

  void set(int message) { shift = message; }
  void operator()(InputTape<int>& in, OutputTape<int>& out) const { out.push(in.pop() + shift); }
};

IntGraph shifter(const Portal<int>& portal) {
  return stateful_filter<int, int>("shifter", {.pop = 1, .push = 1}, Shifter(),
                                   on_message(portal, &Shifter::set));
}

/// Passes items on, and sends 100 when it meets `cue`.
IntGraph watcher(const Portal<int>& portal, int cue, int latency = 0) {
  const auto watch = [portal, cue](InputTape<int>& in, OutputTape<int>& out) {
    if (in.peek(0) == cue) {
      out.send(portal, 100);
    }
    out.push(in.pop());
  };
  return stateless_filter<int, int>("watcher", {.pop = 1, .push = 1}, watch,
                                    sends(portal, latency));
}

IntGraph without_threes() {
  return stateless_filter<int, int>("no threes", {.pop = 1, .push = dynamic},
                                    [](auto& in, auto& out) {
                                      if (const int item = in.pop(); item != 3) {
                                        out.push(item);
                                      }
                                    });
}

}  // namespace

TEST_CASE("a message downstream comes just before the first firing that depends on its sender's") {
  const Portal<int> portal;
  check_any_cutting(pipeline(watcher(portal, 2), shifter(portal)), count_to(5),
                    {0, 1, 102, 103, 104});
  check_any_cutting(pipeline(watcher(portal, 2, 2), shifter(portal)), count_to(6),
                    {0, 1, 2, 3, 104, 105});
  // The windows are 0-2, 2-4 and 4-6, and each gives two items.
  check_any_cutting(pipeline(watcher(portal, 4), window_sum("sum", 2, 2, 3), shifter(portal)),
                    count_to(7), {3, 3, 109, 109, 115, 115});
}

TEST_CASE("a message upstream comes just after the last firing that its sender's depends on") {
  const Portal<int> portal;
  check_any_cutting(pipeline(shifter(portal), watcher(portal, 2)), count_to(5),
                    {0, 1, 2, 103, 104});
  check_any_cutting(pipeline(shifter(portal), watcher(portal, 2, 2)), count_to(7),
                    {0, 1, 2, 3, 4, 105, 106});
  // The sum 9 needs the items up to 4.
  check_any_cutting(pipeline(shifter(portal), window_sum("sum", 2, 1, 3), watcher(portal, 9)),
                    count_to(9), {3, 9, 215, 321});
}

TEST_CASE("a message reaches the receivers in all branches, each at its own item") {
  const Portal<int> portal;
  const IntGraph branches =
      split_join("fan", round_robin(1, 2), {shifter(portal), shifter(portal)}, round_robin(1, 2));
  check_any_cutting(pipeline(watcher(portal, 2), branches), count_to(6),
                    {0, 1, 102, 103, 104, 105});
  check_any_cutting(pipeline(branches, watcher(portal, 1)), count_to(6),
                    {0, 1, 102, 103, 104, 105});
}

TEST_CASE("a message finds its item through a feedback loop") {
  const Portal<int> portal;
  const auto total = [](const IntGraph& way_back) {
    return feedback_loop("total", round_robin(), window_sum("add", 2, 1, 2), duplicate(), way_back,
                         {0});
  };
  const IntGraph plain = total(identity_filter<int>());
  check_any_cutting(pipeline(watcher(portal, 3), plain, shifter(portal)), count_to(5),
                    {0, 1, 3, 106, 110});
  check_any_cutting(pipeline(shifter(portal), plain, watcher(portal, 3)), count_to(5),
                    {0, 1, 3, 106, 210});
  // The output 3 has needed the totals 0 and 1 to come back, so 3 is the first to be shifted.
  check_any_cutting(pipeline(total(shifter(portal)), watcher(portal, 3)), count_to(5),
                    {0, 1, 3, 106, 210});
}

TEST_CASE(
    "a parser with dynamic rates can send downstream, and a firing that is undone sends nothing") {
  const Portal<int> portal;
  const auto parse = [portal](InputTape<int>& in, OutputTape<int>& out) {
    out.send(portal, in.pop());
    for (int count = in.pop(); count > 0; --count) {
      out.push(in.pop());
    }
  };
  const auto add = [](Shifter& receiver, int message) { receiver.shift += message; };
  check_any_cutting(pipeline(stateless_filter<int, int>("parse", {.pop = dynamic, .push = dynamic},
                                                        parse, sends(portal)),
                             stateful_filter<int, int>("shifter", {.pop = 1, .push = 1}, Shifter(),
                                                       on_message(portal, add))),
                    {100, 2, 1, 2, 200, 0, 400, 1, 3}, {101, 102, 703});
}

TEST_CASE("messages that are due at once come in the order in which they were sent") {
  const Portal<int> first;
  const Portal<int> second;
  const auto send = [first, second](InputTape<int>& in, OutputTape<int>& out) {
    out.send(in.peek(0) == 0 ? second : first, 100 * (1 + in.peek(0)));
    out.push(in.pop());
  };
  const Rates rates{.pop = 1, .push = 1};
  check_any_cutting(
      pipeline(
          stateless_filter<int, int>("send", rates, send, sends(first), sends(second)),
          window_sum("sum", 2, 1, 2),
          stateful_filter<int, int>("shifter", rates, Shifter(), on_message(first, &Shifter::set),
                                    on_message(second, &Shifter::set))),
      count_to(2), {201});
}

TEST_CASE("receivers that hold each other back in a loop fail the run") {
  const Portal<int> inner;
  const Portal<int> outer;
  const auto graph = [&](int latency) {
    const IntGraph relay =
        stateful_filter<int, int>("relay", {.pop = 1, .push = 1}, Shifter(),
                                  on_message(outer, &Shifter::set), sends(inner, latency));
    return pipeline(
        feedback_loop("echo", round_robin(), pipeline(window_sum("add", 2, 1, 2), shifter(inner)),
                      duplicate(), relay, {0, 0, 0, 0}),
        watcher(outer, -1));
  };
  const Error error = failure_of(pipeline(from(count_to(100)), graph(0), ignore));
  CHECK(error.reason().ends_with("but that waits for it in turn; give the messages more latency"));
  CHECK(results_of<int>(count_to(100), graph(4)).size() == on_rank_0<std::size_t>(100));
}

TEST_CASE("a message whose item the rates cannot tell is refused") {
  const Portal<int> portal("gain");
  CHECK(
      complaint_about(
          split_join("fan", duplicate(), {watcher(portal, 0), shifter(portal)}, round_robin())) ==
      R"(messages to "gain" cannot go from "watcher" to "shifter": neither is upstream of the other)");
  CHECK(
      complaint_about(pipeline(watcher(portal, 0), without_threes(), shifter(portal))) ==
      R"(messages to "gain" cannot go from "watcher" to "shifter": "no threes" has a dynamic rate on their way)");
  const IntGraph sides =
      split_join("fan", round_robin(), {watcher(portal, 0), shifter(portal)}, round_robin());
  CHECK(complaint_about(feedback_loop("echo", round_robin(),
                                      pipeline(sides, window_sum("add", 2, 1, 2)), duplicate(),
                                      identity_filter<int>(), {0, 0}))
            .ends_with("neither is upstream of the other"));
  CHECK(complaint_about(watcher(portal, 0)) ==
        R"(filter "watcher" sends to "gain", but no filter of its graph listens there)");
  CHECK_THROWS_WITH_AS(watcher(portal, 0, -1), doctest::Contains("latency of -1"), Error);
}

}  // namespace tagflow::testing
