#include "predict/replay.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/graph/firing.hpp>

#include <algorithm>
#include <cstdio>

#include "plan/timetable.hpp"
#include "system/temporary.hpp"
#include "trace/model/stand_in_graph.hpp"
#include "trace/reading/read_run.hpp"

namespace tagflow::predict {
namespace {

using detail::Outputs;
using detail::Value;
using trace::StandIn;

Value stand_in_for(const trace::Token& token) {
  // The run has not failed, so a token that a failure has left was recovered from.
  constexpr std::array gaps{detail::Gap::absent, detail::Gap::bypassed, detail::Gap::absent};
  return token.content < gaps.size() ? Value(gaps.at(token.content))
                                     : Value::of(StandIn{bytes_of(token)});
}

/// Takes the time that the traced call took, and gives tokens of the sizes that it gave. What the
/// trace lacks, such as an age that a zip dropped unseen, takes no time and leads to nothing more.
class StandInKernel final : public detail::Kernel {
 public:
  StandInKernel(const Script& script, NodeId node, double speedup)
      : script_(script), id_(node), node_(script.run().setup.nodes[node]), speedup_(speedup) {}

  void open(Firing& firing) override {
    spend(script_.find(id_, trace::CallOutcome::opened), firing);
  }

  void finish(Firing& firing) override {
    spend(script_.find(id_, trace::CallOutcome::finished), firing);
  }

  void fire(detail::Inputs inputs, Outputs& outputs, Firing& firing) override {
    const bool expands = node_.numbering == detail::Numbering::expanded;
    if (expands) {
      repeat_ = inputs.empty() ? repeat_ + 1 : 0;
    }
    const FiringId traced = script_.find(id_, firing.tag(), repeat_);
    spend(traced, firing);
    const bool has_returned = traced != trace::no_firing &&
                              script_.run().firings[traced].outcome == trace::CallOutcome::returned;
    if (has_returned || !(expands || trace::is_source(node_))) {
      give(script_.products_of(traced), outputs);
    }
  }

 private:
  void spend(FiringId traced, Firing& firing) const {
    const auto scaled = [this](Time time) {
      return std::chrono::nanoseconds(static_cast<Time>(static_cast<double>(time) / speedup_));
    };
    const Script::Effort effort = script_.effort_of(traced);
    if (effort.wait > 0) {
      firing.sleep_for(scaled(effort.wait));
    }
    if (effort.blocked > 0) {
      detail::simulate_blocking(scaled(effort.blocked));
    }
    detail::simulate_work(scaled(effort.work));
  }

  void give(std::span<const Script::Product> products, Outputs& outputs) const {
    if (node_.kind == trace::NodeKind::choice) {
      append(outputs, !products.empty() && products.front().slot == 0);
    } else if (node_.kind == trace::NodeKind::scatter) {
      give_parts(products, outputs);
    } else {
      give_tokens(products, outputs);
    }
  }

  static void give_parts(std::span<const Script::Product> products, Outputs& outputs) {
    trace::StandInParts parts(products.empty() ? 0 : products.back().slot + std::size_t{1});
    for (const Script::Product& product : products) {
      parts[product.slot].bytes = bytes_of(product.token);
    }
    append(outputs, std::move(parts));
    // The first total, which only a fold looks at.
    append(outputs, StandIn());
  }

  void give_tokens(std::span<const Script::Product> products, Outputs& outputs) const {
    const std::size_t first = outputs.size();
    for (std::size_t output = 0; output < node_.outputs.size(); ++output) {
      append(outputs, StandIn());
    }
    for (const Script::Product& product : products) {
      outputs[first + product.slot] = stand_in_for(product.token);
    }
  }

  const Script& script_;
  NodeId id_;
  const trace::NodeRecord& node_;
  double speedup_;
  std::size_t repeat_ = 0;
};

detail::Graph graph_for(const Replay& replay) {
  return trace::rebuild_graph(replay.script.run().setup, [&replay](NodeId node) {
    const double speedup = replay.speedups.contains(node) ? replay.speedups.at(node) : 1;
    return std::make_unique<StandInKernel>(replay.script, node, speedup);
  });
}

detail::Machine machine_for(const Replay& replay) {
  detail::Machine machine = machine_of(replay.profile, replay.size);
  machine.instruction_overhead = std::chrono::nanoseconds(replay.script.instruction_overhead());
  return machine;
}

/// With the limits that the user gave the traced run, but not those of its mode.
detail::Cluster cluster_for(const Replay& replay, const detail::Machine& machine) {
  const detail::RunRecord& setup = replay.script.run().setup;
  detail::Cluster cluster = cluster_of(machine);
  cluster.window_bytes_a_rank = setup.window_bytes;
  if (!setup.planned && setup.window > 0) {
    cluster.window = setup.window;
  }
  if (!setup.planned && !setup.sequential) {
    cluster.fusion = setup.fusion;
    cluster.largest_batch = std::min<std::size_t>(setup.batch, detail::most_batch_items);
  }
  return cluster;
}

void refuse_failure(const detail::SimulationResult& result) {
  if (const std::optional<detail::Failure>& failure = result.outcomes.front().failure) {
    throw Error("the replay came to no end: " + failure->message);
  }
}

}  // namespace

double replay_seconds(const Replay& replay) {
  const detail::Machine machine = machine_for(replay);
  const detail::SimulationResult result =
      simulate(detail::Layout(graph_for(replay), cluster_for(replay, machine)), machine);
  refuse_failure(result);
  return result.report.elapsed.count();
}

TracedRun replay_planned(const Replay& replay, const detail::Plan& plan) {
  const tools::File nameless = tools::temporary_file();
  const std::string path = fmt::format("/proc/self/fd/{}", fileno(nameless.get()));
  // A failure to write shows in what is read back.
  const auto file = detail::TraceFile::open(path, [](const std::string& /*complaint*/) {});
  const detail::Machine machine = machine_for(replay);
  refuse_failure(simulate(planned_layout(graph_for(replay), cluster_for(replay, machine), plan),
                          machine, {}, detail::SimulatedTrace{{file, file->next_run()}}));
  TracedRun run = read_run(trace::TraceBlocks(path), 0);
  if (!run.ending) {
    throw Error("the folder for temporary files is full");
  }
  return run;
}

}  // namespace tagflow::predict
