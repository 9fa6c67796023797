#include <random>

#include "opencl/driver_calls.hpp"
#include "opencl/models.hpp"

namespace tagflow::testing {
namespace {

MetaPipeline chain_of_three() {
  return {.name = "chain",
          .stages = {{affine("a", 2, 0)}, {affine("b", 1, 3)}, {affine("c", 5, 0)}},
          .entrances = {"a.x"},
          .intermediates = {{"b.y", "c.x"}, {"a.y", "b.x"}},
          .exits = {"c.y"}};
}

std::vector<Rank> ranks_that_fired(const Report& report, std::string_view node) {
  std::vector<Rank> ranks;
  for (Rank rank = 0; const std::uint64_t fired : firings(report, node)) {
    if (fired > 0) {
      ranks.push_back(rank);
    }
    ++rank;
  }
  return ranks;
}

TEST_CASE("stages are dealt to the ranks with a device, unless they name their own") {
  const std::vector<Rank> fit = ranks_with_device();
  MetaPipeline chain = chain_of_three();
  const auto run = [&chain] {
    Rows rows;
    Report report =
        runtime().run(pipeline(from(make_rows(30, 4)), flow<int>(chain), collect_rows(rows)));
    CHECK(rows == on_rank_0(mapped(make_rows(30, 4), 10, 15)));
    return report;
  };
  const Report dealt = run();
  CHECK(ranks_that_fired(dealt, "a") == std::vector{fit.front()});
  CHECK(ranks_that_fired(dealt, "c") == std::vector{fit[2 * fit.size() / 3]});

  chain.stages[0].rank = fit.back();
  chain.stages[2].rank = fit.front();
  const Report pinned = run();
  CHECK(ranks_that_fired(pinned, "a") == std::vector{fit.back()});
  CHECK(ranks_that_fired(pinned, "c") == std::vector{fit.front()});
}

TEST_CASE("a pipeline that is not spread copies only at its ends") {
  MetaPipeline chain = chain_of_three();
  chain.spread = false;
  const DriverCalls calls = calls_during([&] { rows_from(make_rows(60, 5000), flow<int>(chain)); });
  CHECK(calls.uploads == 60);
  CHECK(calls.downloads == 60);
}

TEST_CASE("an init-once port that nothing feeds keeps its values, and is uploaded once") {
  const MetaPipeline offset{.name = "offset",
                            .stages = {{sum()}},
                            .entrances = {"sum.a"},
                            .init_once = {{.to = "sum.b", .values = {5, 7}}},
                            .exits = {"sum.total"}};
  const DriverCalls calls = calls_during([&] {
    CHECK(rows_from(make_rows(3, 2), flow<int>(offset)) ==
          on_rank_0(Rows{{5, 8}, {105, 108}, {205, 208}}));
  });
  CHECK(calls.uploads == 4);
}

/// A network of sums, and what it gives when it is worked out one item at a time.
class RandomNetwork {
 public:
  RandomNetwork(unsigned seed, const std::vector<Rank>& ranks) : random_(seed) {
    const std::size_t stages = 1 + pick(5);
    pipeline_.spread = pick(3) > 0;
    for (std::size_t stage = 0; stage < stages; ++stage) {
      pipeline_.stages.push_back({sum("s" + std::to_string(stage))});
      if (pick(3) == 0) {
        pipeline_.stages.back().rank = ranks[pick(ranks.size())];
      }
      inputs_.push_back(stage == 0 ? Input() : add_input(stage, "a", stages));
      inputs_.push_back(add_input(stage, "b", stages));
    }
    exit_ = 1 + pick(stages);
    pipeline_.exits = {tap_name(exit_)};
    std::ranges::shuffle(pipeline_.stages, random_);
  }

  const MetaPipeline& meta_pipeline() const { return pipeline_; }

  /// Tap 0 is the entrance, and tap s + 1 is the total of stage s.
  int step(int item) {
    Row taps{item};
    const auto value_of = [&](const Input& input) {
      if (!input.initial) {
        return taps[input.tap];
      }
      return last_.empty() || !input.is_fed ? *input.initial : last_[input.tap];
    };
    for (std::size_t input = 0; input < inputs_.size(); input += 2) {
      taps.push_back(value_of(inputs_[input]) + value_of(inputs_[input + 1]));
    }
    last_ = taps;
    return taps[exit_];
  }

 private:
  struct Input {
    std::size_t tap = 0;
    std::optional<int> initial{};
    bool is_fed = true;
  };

  std::size_t pick(std::size_t choices) { return random_() % choices; }

  static std::string tap_name(std::size_t tap) {
    return tap == 0 ? "s0.a" : "s" + std::to_string(tap - 1) + ".total";
  }

  Input add_input(std::size_t stage, const std::string& port, std::size_t stages) {
    const std::string name = "s" + std::to_string(stage) + "." + port;
    if (pick(2) == 0) {
      const std::size_t tap = pick(stage + 1);
      pipeline_.intermediates.push_back({tap_name(tap), name});
      return {tap};
    }
    const Input input{pick(stages + 1), static_cast<int>(pick(9)), pick(4) > 0};
    pipeline_.init_once.push_back({.from = input.is_fed ? tap_name(input.tap) : "",
                                   .to = name,
                                   .shape = {1},
                                   .values = {static_cast<double>(input.initial.value_or(0))}});
    return input;
  }

  std::mt19937 random_;
  MetaPipeline pipeline_{.name = "network", .entrances = {"s0.a"}};
  std::vector<Input> inputs_;
  std::size_t exit_ = 0;
  Row last_;
};

TEST_CASE("random networks with feedback agree with a plain loop, across absent items") {
  const std::vector<Rank> ranks = ranks_with_device();
  const auto is_kept = [](const Row& row) { return row.front() % 300 != 0; };
  const Rows rows = make_rows(7, 1);
  for (unsigned seed = 0; seed < 100; ++seed) {
    CAPTURE(seed);
    RandomNetwork network(seed, ranks);
    Rows expected;
    for (const Row& row : rows | std::views::filter(is_kept)) {
      expected.push_back({network.step(row.front())});
    }
    CHECK(rows_from(rows, pipeline(filter(is_kept), flow<int>(network.meta_pipeline()))) ==
          on_rank_0(expected));
  }
}

TEST_CASE("a failure inside a cycle ends the run, after the earlier items") {
  FlowModel fragile = affine("fragile", 1, 0);
  fragile.outputs.front().shape = {"x_size + 0 / (3 - age)"};
  const MetaPipeline cycle{
      .name = "cycle",
      .stages = {{sum()}, {.model = fragile, .rank = ranks_with_device().back()}},
      .entrances = {"sum.a"},
      .intermediates = {{"sum.total", "fragile.x"}},
      .init_once = {{.from = "fragile.y", .to = "sum.b"}},
      .exits = {"sum.total"}};
  Rows rows;
  const Error error =
      failure_of(pipeline(from(Rows(50, {1})), flow<int>(cycle), collect_rows(rows)));
  CHECK(error.node() == "fragile");
  CHECK(error.tag().value_or(Tag()).age == 3);
  CHECK(rows == on_rank_0(Rows{{1}, {2}, {3}}));
}

TEST_CASE("a pipeline that does not fit together is refused, and told how") {
  const auto refusal_after = [](const std::function<void(MetaPipeline&)>& change) {
    MetaPipeline chain = chain_of_three();
    change(chain);
    return refusal_of(chain);
  };
  CHECK(refusal_after([](MetaPipeline& chain) { chain.intermediates[1].from = "c.y"; }) ==
        R"(meta-pipeline "chain": it would deadlock, as "b" waits for "c" waits for "b"; make one )"
        "port of that cycle init-once");
  const std::vector<std::pair<std::function<void(MetaPipeline&)>, const char*>> mistakes{
      {[](MetaPipeline& chain) { chain.intermediates.pop_back(); }, R"(nothing feeds "b.x")"},
      {[](MetaPipeline& chain) { chain.entrances.emplace_back("b.x"); }, R"("b.x" is fed twice)"},
      {[](MetaPipeline& chain) { chain.exits = {"d.y"}; }, R"("d.y" names no stage)"},
      {[](MetaPipeline& chain) { chain.exits = {"c.x"}; }, "neither an entrance nor an output"},
      {[](MetaPipeline& chain) { chain.entrances = {"x"}; }, R"(write "stage.port")"},
      {[](MetaPipeline& chain) { chain.stages[1].name = "a"; }, R"(two stages are called "a")"},
      {[](MetaPipeline& chain) { chain.stages[0].model.outputs[0].type = ElementType::float32; },
       R"("a.y" holds float, but feeds "b.x", which holds int)"}};
  for (const auto& [change, words] : mistakes) {
    check_says(refusal_after(change), words);
  }
}

TEST_CASE("feedback that follows an input's shape allows a shorter item, and no longer one") {
  Rows rows;
  const Error error = failure_of(
      pipeline(from(Rows{{1, 2}, {3}, {4, 5}}), flow<int>(running_total()), collect_rows(rows)));
  CHECK(rows == on_rank_0(Rows{{1, 2}, {4}}));
  check_says(error.reason(), R"(port "b": this item needs 2, but the item before has left 1)");
}

TEST_CASE("feedback is refused in a farm") {
  CHECK_THROWS_WITH(rows_from(Rows(), farm(flow<int>(running_total()))),
                    doctest::Contains("its feedback is state"));
}

}  // namespace
}  // namespace tagflow::testing
