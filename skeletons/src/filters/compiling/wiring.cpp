// How pipelines, split-joins and feedback loops are flattened. In a description, tape 0 is the
// input.

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/filters/detail/description.hpp>

#include <utility>

#include "filters/compiling/network.hpp"

namespace tagflow::detail::filters {
namespace {

/// The flow on each branch of a round-robin.
std::vector<Flow> branch_flows(const std::string& actor, Weights weights, std::size_t branches) {
  if (weights.size() == 1) {
    weights.resize(branches, weights.front());
  }
  if (weights.size() != branches) {
    throw Error(
        fmt::format("\"{}\" has {} weights for {} branches; give one for each, or one for all",
                    actor, weights.size(), branches));
  }
  std::vector<Flow> flows;
  Count period = 0;
  for (const std::int64_t weight : weights) {
    if (weight < 1 || std::cmp_greater(weight, most_items - period)) {
      throw Error(fmt::format(
          "\"{}\" has a weight of {}; each must be at least 1, and all together at most {}", actor,
          weight, most_items));
    }
    flows.push_back({.offset = period, .weight = static_cast<Count>(weight)});
    period += flows.back().weight;
  }
  for (Flow& flow : flows) {
    flow.period = period;
  }
  return flows;
}

/// Builds a network. Each function adds to it, and returns the tapes that come out.
class Wirer {
 public:
  explicit Wirer(const ElementType& input) : network_{.tapes = {&input}, .inputs = {0}} {}

  TapeId add_tape_like(TapeId model) {
    network_.tapes.push_back(network_.tapes[model]);
    return network_.tapes.size() - 1;
  }

  TapeId add_part(const Network& part, TapeId input) {
    const auto place = [input, shift = network_.tapes.size() - 1](TapeId tape) {
      return tape == 0 ? input : tape + shift;
    };
    network_.tapes.insert(network_.tapes.end(), part.tapes.begin() + 1, part.tapes.end());
    for (const ActorRange range : part.unpaced) {
      network_.unpaced.push_back({range.first + next_actor(), range.last + next_actor()});
    }
    for (const Actor& original : part.actors) {
      Actor& actor = network_.actors.emplace_back(original);
      for (Connection& connection : actor.inputs) {
        connection.tape = place(connection.tape);
      }
      for (Connection& connection : actor.outputs) {
        connection.tape = place(connection.tape);
      }
    }
    return place(part.outputs.front());
  }

  std::vector<TapeId> add_splitter(std::string name, const std::optional<Weights>& weights,
                                   TapeId input, std::size_t branches) {
    std::vector<TapeId> tapes(branches, input);
    if (weights) {
      const std::vector<Flow> flows = branch_flows(name, *weights, branches);
      Actor splitter{.name = std::move(name), .inputs = {{input}}};
      for (std::size_t branch = 0; branch < branches; ++branch) {
        tapes[branch] = add_tape_like(input);
        splitter.outputs.push_back({tapes[branch], flows[branch]});
      }
      add_round_robin(std::move(splitter), flows.front().period);
    }
    return tapes;
  }

  TapeId add_joiner(std::string name, const Weights& weights, const std::vector<TapeId>& inputs) {
    const std::vector<Flow> flows = branch_flows(name, weights, inputs.size());
    const TapeId output = add_tape_like(inputs.front());
    Actor joiner{.name = std::move(name), .outputs = {{output}}};
    for (std::size_t branch = 0; branch < inputs.size(); ++branch) {
      joiner.inputs.push_back({inputs[branch], flows[branch]});
    }
    add_round_robin(std::move(joiner), flows.front().period);
    return output;
  }

  void add_delay(std::string name, RawItems first, TapeId input, TapeId output) {
    const Flow::Initial given{.items = first.size, .window = first.size};
    network_.actors.push_back({.name = std::move(name),
                               .inputs = {{input, {.initial = Flow::Initial()}}},
                               .outputs = {{output, {.initial = given}}},
                               .first = std::move(first)});
  }

  void note_if_unpaced() {
    if (has_dynamic_rate(network_)) {
      network_.unpaced.push_back({0, next_actor() - 1});
    }
  }

  Description finish(TapeId output) && {
    network_.outputs = {output};
    return std::make_shared<const Network>(std::move(network_));
  }

 private:
  ActorId next_actor() const { return network_.actors.size(); }

  /// Every firing touches the one tape on its other side.
  void add_round_robin(Actor actor, Count period) {
    for (Connection* trunk : {&actor.inputs.front(), &actor.outputs.front()}) {
      if (trunk->flow.period != period) {
        trunk->flow = {.period = period, .weight = period};
      }
    }
    network_.actors.push_back(std::move(actor));
  }

  Network network_;
};

}  // namespace

Description describe_delay(RawItems first) {
  Wirer wirer(*first.type);
  if (first.size == 0) {
    return std::move(wirer).finish(0);
  }
  const TapeId output = wirer.add_tape_like(0);
  wirer.add_delay("delay", std::move(first), 0, output);
  return std::move(wirer).finish(output);
}

Description describe_pipeline(const Description& first, const Description& second) {
  Wirer wirer(*first->tapes.front());
  const TapeId output = wirer.add_part(*second, wirer.add_part(*first, 0));
  return std::move(wirer).finish(output);
}

Description describe_split_join(const std::string& name, const std::optional<Weights>& split,
                                const std::vector<Description>& branches, const Weights& join) {
  if (branches.empty()) {
    throw Error(fmt::format("the split-join \"{}\" has no branches", name));
  }
  Wirer wirer(*branches.front()->tapes.front());
  std::vector<TapeId> tapes = wirer.add_splitter(name + " split", split, 0, branches.size());
  for (std::size_t branch = 0; branch < branches.size(); ++branch) {
    tapes[branch] = wirer.add_part(*branches[branch], tapes[branch]);
  }
  const TapeId output = wirer.add_joiner(name + " join", join, tapes);
  wirer.note_if_unpaced();
  return std::move(wirer).finish(output);
}

Description describe_feedback_loop(const std::string& name, const Weights& join,
                                   const Description& body, const std::optional<Weights>& split,
                                   const Description& way_back, RawItems initial_tokens) {
  Wirer wirer(*body->tapes.front());
  const TapeId returning = wirer.add_tape_like(0);
  const TapeId joined = wirer.add_joiner(name + " join", join, {0, returning});
  const std::vector<TapeId> parted =
      wirer.add_splitter(name + " split", split, wirer.add_part(*body, joined), 2);
  wirer.add_delay(name + " way back", std::move(initial_tokens),
                  wirer.add_part(*way_back, parted[1]), returning);
  return std::move(wirer).finish(parted[0]);
}

Network with_an_actor(const Network& network) {
  if (!network.actors.empty()) {
    return network;
  }
  Wirer wirer(*network.tapes.front());
  const TapeId output = wirer.add_tape_like(0);
  wirer.add_delay("identity", {.type = network.tapes.front()}, 0, output);
  return *std::move(wirer).finish(output);
}

}  // namespace tagflow::detail::filters
