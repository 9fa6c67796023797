#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "dataflow/layout.hpp"
#include "predict/script.hpp"

namespace tagflow::predict {

using TaskId = std::uint32_t;

/// Of a measure over the traced ages.
struct Spread {
  double median = 0;
  double worst = 0;
};

/// A firing that every age has.
struct Task {
  struct Input {
    TaskId maker = 0;
    Spread bytes{};
  };

  NodeId node = 0;
  std::vector<std::uint64_t> path{};
  /// It takes turns with its node's other tasks on its rank.
  bool is_exclusive = false;
  Spread seconds{};
  std::vector<Input> inputs{};
  /// A place in `TaskGraph::units`.
  std::size_t unit = 0;
};

/// Tasks that go to one rank: a squad of nodes, or a part that can be lent.
struct Unit {
  std::optional<Rank> fixed_rank{};
};

/// The work of one age.
struct TaskGraph {
  /// Each after its makers.
  std::vector<Task> tasks;
  std::vector<Unit> units;
  /// By NodeId: the unit of its squad.
  std::vector<std::size_t> units_of_nodes;
};

/// `layout` is that of the run's graph on the ranks to plan for. Throws Error, naming a node, if
/// the ages do not all have the same firings.
TaskGraph find_task_graph(const TracedRun& run, const detail::Layout& layout);

}  // namespace tagflow::predict
