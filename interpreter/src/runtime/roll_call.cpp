#include <tagflow/interpreter/roll_call.hpp>

#include <tagflow/graph/error.hpp>
#include <tagflow/graph/value_type.hpp>
#include <tagflow/interpreter/keepers.hpp>

#include <memory>
#include <utility>

#include "runtime/library_run.hpp"

namespace tagflow::detail {
namespace {

using PackedAnswers = std::vector<PackedAnswer>;

class Respondent final : public Kernel {
 public:
  explicit Respondent(const std::function<PackedAnswer(Rank)>& answer) : answer_(answer) {}

  void fire(Inputs /*inputs*/, Outputs& outputs, Firing& firing) override {
    if (firing.age() == 0) {
      append(outputs, firing.hand_off([this, rank = firing.rank()] { return answer_(rank); }));
    }
  }

 private:
  const std::function<PackedAnswer(Rank)>& answer_;
};

class Teller final : public Kernel {
 public:
  void fire(Inputs inputs, Outputs& outputs, Firing& /*firing*/) override {
    PackedAnswers answers;
    for (const Value& input : inputs) {
      answers.push_back(input.read<PackedAnswer>());
    }
    append(outputs, std::move(answers));
  }
};

Graph build_roll_call(Rank ranks, const std::string& question,
                      const std::function<PackedAnswer(Rank)>& answer, Value& kept) {
  Graph graph;
  Node teller{.name = question,
              .kind = NodeKind::serial,
              .outputs = {&value_type_of<PackedAnswers>},
              .kernel = std::make_unique<Teller>(),
              .pin = 0,
              .numbering = Numbering::zipped};
  for (Rank rank = 0; rank < ranks; ++rank) {
    const NodeId respondent = graph.add({.name = "answer " + std::to_string(rank),
                                         .kind = NodeKind::serial,
                                         .outputs = {&value_type_of<PackedAnswer>},
                                         .kernel = std::make_unique<Respondent>(answer),
                                         .pin = rank});
    teller.inputs.push_back({.type = &value_type_of<PackedAnswer>, .producer = {respondent}});
  }
  const NodeId told = graph.add(std::move(teller));
  keep_on_every_rank(graph, {told}, ranks, kept);
  return graph;
}

}  // namespace

std::vector<PackedAnswer> call_roll(Engine& engine, const std::string& question,
                                    const std::function<PackedAnswer(Rank)>& answer) {
  const auto ranks = static_cast<Rank>(engine.cluster().workers.size());
  Value kept;
  try {
    run_for_library(engine, build_roll_call(ranks, question, answer, kept));
  } catch (const Error& error) {
    if (error.node().empty()) {
      throw;
    }
    // These nodes are none of the user's.
    throw Error(error.reason(), {.rank = error.rank(), .reason = error.reason()});
  }
  return kept.read<PackedAnswers>();
}

}  // namespace tagflow::detail
