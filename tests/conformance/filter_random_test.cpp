#include <cstdlib>
#include <random>
#include <string>

#include "conformance/filter_fixture.hpp"
#include "conformance/filter_model.hpp"

namespace tagflow::testing {
namespace {

/// The suite runs in many ways, so each tries few. TAGFLOW_TEST_SEEDS asks for more.
std::uint64_t seeds_to_try() {
  const char* asked = std::getenv("TAGFLOW_TEST_SEEDS");
  return asked != nullptr ? std::stoull(asked) : 24;
}

Words random_words(std::size_t count) {
  Words words(count);
  std::ranges::generate(
      words, [random = std::mt19937(count)]() mutable { return static_cast<Word>(random()); });
  return words;
}

void check_against_interpreter(const FilterModel& model, std::uint64_t seed) {
  const FilterGraph<Word, Word> graph = graph_of(model);
  const Words items = random_words(700 + (seed * 37 % 500));
  const Words expected = interpret(model, items);
  CHECK(graph.outputs_for(items.size()).value_or(expected.size()) == expected.size());
  CHECK(results_in_chunks(graph, items) == on_rank_0(expected));
  CHECK(results_in_chunks(graph, items, {seed % 5, 1, 300, 2, 1 + (seed % 90)}) ==
        on_rank_0(expected));

  const Words few = random_words(seed % 40);
  CHECK(results_of<Word>(few, graph) == on_rank_0(interpret(model, few)));
}

}  // namespace

TEST_CASE("random filter graphs give what a plain interpreter does, however the input is cut") {
  for (std::uint64_t seed = 0; seed < seeds_to_try(); ++seed) {
    CAPTURE(seed);
    check_against_interpreter(random_model(seed), seed);
  }
}

TEST_CASE("a random feedback loop is refused if it would stop, and otherwise runs right") {
  int starved = 0;
  for (std::uint64_t seed = 0; seed < seeds_to_try(); ++seed) {
    CAPTURE(seed);
    const FilterModel model = random_loop_model(seed);
    if (interpret(model, Words(600)).size() == interpret(model, Words(1200)).size()) {
      ++starved;
      CHECK_THROWS_WITH_AS(graph_of(model).steady_state(), doctest::Contains("starved"), Error);
    } else {
      check_against_interpreter(model, seed);
    }
  }
  CHECK(starved > 0);
  CHECK(std::cmp_less(starved, seeds_to_try() * 3 / 4));
}

TEST_CASE("every length up to twice the widest window gives its exact count through mixed rates") {
  constexpr std::size_t widest = 13;
  const FilterModel model{.kind = PartKind::split_join,
                          .parts = {{.kind = PartKind::simd, .regular = {2, 1, widest}},
                                    {.kind = PartKind::stateless, .regular = {1, 3, 1}},
                                    {.kind = PartKind::stateful, .regular = {3, 2, 5}}},
                          .join = {3, 18, 4}};
  const FilterGraph<Word, Word> graph = graph_of(model);
  for (std::size_t length = 0; length <= 2 * widest; ++length) {
    CAPTURE(length);
    const Words items = random_words(length);
    const Words expected = interpret(model, items);
    CHECK(graph.outputs_for(length) == expected.size());
    CHECK(results_in_chunks(graph, items) == on_rank_0(expected));
    CHECK(results_of<Word>(items, graph) == on_rank_0(expected));
  }
  // The first branch gives one item at 13 inputs, and has the joiner's first three turns by 17.
  CHECK(graph.outputs_for(12) == 0);
  CHECK(graph.outputs_for(13) == 1);
  CHECK(graph.outputs_for(17) == 25);
}

}  // namespace tagflow::testing
