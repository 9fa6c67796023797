#include <tagflow/interpreter/roll_call.hpp>

#include <tagflow/graph/error.hpp>
#include <tagflow/graph/value_type.hpp>
#include <tagflow/interpreter/keepers.hpp>

#include <map>
#include <memory>
#include <utility>

#include "runtime/library_run.hpp"

namespace tagflow::detail {
namespace {

using PackedAnswers = std::vector<PackedAnswer>;

class Respondent final : public Kernel {
 public:
  Respondent(const std::function<PackedAnswer(Seat)>& answer, Seat seat)
      : answer_(answer), seat_(seat) {}

  void fire(Inputs /*inputs*/, Outputs& outputs, Firing& firing) override {
    if (firing.age() == 0) {
      append(outputs, firing.hand_off([this] { return answer_(seat_); }));
    }
  }

 private:
  const std::function<PackedAnswer(Seat)>& answer_;
  Seat seat_;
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

Graph build_roll_call(const std::vector<std::string>& hosts, const std::string& question,
                      const std::function<PackedAnswer(Seat)>& answer, Value& kept) {
  const auto ranks = static_cast<Rank>(hosts.size());
  Graph graph;
  Node teller{.name = question,
              .kind = NodeKind::serial,
              .outputs = {&value_type_of<PackedAnswers>},
              .kernel = std::make_unique<Teller>(),
              .pin = 0,
              .numbering = Numbering::zipped};
  std::map<std::string, int> ranks_on_host;
  for (Rank rank = 0; rank < ranks; ++rank) {
    const Seat seat{rank, ranks_on_host[hosts[static_cast<std::size_t>(rank)]]++};
    const NodeId respondent = graph.add({.name = "getting ready " + std::to_string(rank),
                                         .kind = NodeKind::serial,
                                         .outputs = {&value_type_of<PackedAnswer>},
                                         .kernel = std::make_unique<Respondent>(answer, seat),
                                         .pin = rank});
    teller.inputs.push_back({.type = &value_type_of<PackedAnswer>, .producer = {respondent}});
  }
  const NodeId told = graph.add(std::move(teller));
  keep_on_every_rank(graph, {told}, ranks, kept);
  return graph;
}

}  // namespace

std::vector<PackedAnswer> call_roll(Engine& engine, const std::string& question,
                                    const std::function<PackedAnswer(Seat)>& answer) {
  Value kept;
  try {
    run_for_library(engine, build_roll_call(engine.cluster().hosts, question, answer, kept));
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
