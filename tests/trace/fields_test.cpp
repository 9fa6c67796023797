#include <tagflow/fields.hpp>

#include <set>

#include "predict/script.hpp"
#include "trace/analysis/latency.hpp"
#include "trace/soundness.hpp"
#include "trace/traced.hpp"

namespace tagflow::testing {
namespace {

using namespace fields;
using namespace fields::variables;
using namespace trace;

/// Fires `Spread` 40 times at each of the ages 0 to 4, for 50 µs each.
FieldProgram diffusion() {
  FieldProgram program;
  const auto heat = program.field<int, 1>("heat", {.extents = {40}, .ending = Ending::all});
  program.kernel("Light").store(heat(0)).body([](Array<int, 1>& first) { first.at(7) = 1; });
  program.kernel("Spread")
      .fetch(heat(a)[range<3>(x - 1)], Edge::wrap)
      .store_final_if(heat(a + 1)[x])
      .body([](const Array<int, 1>& near, Store<int>& next, Instance self) {
        simulate_work(std::chrono::microseconds(50));
        self.age() < 3 ? next.set(near(0) + near(2)) : next.set_final(near(1));
      });
  program.kernel("Look").fetch(heat(a)).body([](const Array<int, 1>& /*all*/) {});
  return program;
}

TEST_CASE("a trace of fields counts instances, on 1 to 4 ranks") {
  for (std::size_t ranks = 1; ranks <= 4; ++ranks) {
    const TracedRun run = traced(diffusion(), ranks_of_one_worker(ranks));
    const Load load = measure_load(run);
    CHECK(load.nodes[node_named(run, "Spread")].count == 200);
    CHECK(seconds(load.nodes[node_named(run, "Spread")].kernel) == doctest::Approx(0.01));
    CHECK(load.nodes[node_named(run, "Look")].count == 5);
    check_soundness(run);
  }
}

TEST_CASE("the inputs of a batch of instances were made by the batches that stored them") {
  const TracedRun run = traced(diffusion(), ranks_of_one_worker(3));
  const FiringId last_look = firings_of(run, "Look").back();
  REQUIRE(run.firings[last_look].age == 4);
  std::set<Rank> ranks;
  for (const Token& piece : inputs_of(run, last_look)) {
    CHECK(run.firings[piece.maker].node == node_named(run, "Spread"));
    CHECK(run.firings[piece.maker].age == 3);
    ranks.insert(rank_of(run, piece.maker));
  }
  CHECK(ranks.size() == 3);
}

TEST_CASE("an age that waits for a table has a latency, which counts from its source") {
  FieldProgram program;
  const auto table = program.field<int>("table", {.ages = 0});
  const auto level = program.field<int>("level");
  program.kernel("Fill").store(table).body(
      [](int& /*entry*/) { simulate_work(std::chrono::milliseconds(10)); });
  program.kernel("Read").store(level(a)).body([](int& /*value*/, Instance self) {
    if (self.age() == 2) {
      self.mark_last();
    }
  });
  program.kernel("Look").fetch(table).fetch(level(a)).body([](int /*entry*/, int /*value*/) {});
  const TracedRun run = traced(std::move(program), ranks_of_one_worker(2));
  const std::vector<Passage> passages = find_passages(run, Causes(run));
  REQUIRE(passages.size() == 3);
  CHECK(seconds(latency_of(passages).max) == doctest::Approx(0.01).epsilon(0.05).scale(0));
}

TEST_CASE("a prediction for fields is refused") {
  const TracedRun run = traced(diffusion(), ranks_of_one_worker(1));
  CHECK_THROWS_WITH(predict::Script{run}, doctest::Contains("field"));
}

}  // namespace
}  // namespace tagflow::testing
