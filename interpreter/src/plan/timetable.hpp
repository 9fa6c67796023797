#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "dataflow/instruction.hpp"
#include "dataflow/layout.hpp"
#include "plan/plan.hpp"

namespace tagflow::detail {

/// Finds an instruction's step in a plan.
class Timetable {
 public:
  struct Slot {
    /// From 1 on.
    std::uint16_t turn = UINT16_MAX;
    Rank rank = 0;
  };

  /// `graph` has only the program's own pins.
  Timetable(const Plan& plan, const Graph& graph);

  bool is_pinned_by_program(NodeId node) const { return has_own_pin_[node]; }

  /// An instruction that the plan lacks stays where it is, and goes last.
  Slot slot_of(const Instruction& instruction, Rank own_rank) const;

 private:
  std::map<std::pair<NodeId, std::vector<Index>>, Slot> slots_;
  std::vector<bool> has_own_pin_;
};

/// Whether a plan has the instruction lent to another rank, which has not been tried yet.
bool is_planned_elsewhere(const Instruction& instruction, const Layout& layout);

/// Lays `graph` out to follow `plan`, which must be one for it: one age at a time, with no batches,
/// and with no loans but the plan's own. Throws as Layout's constructor does.
Layout planned_layout(Graph graph, Cluster cluster, const Plan& plan);

}  // namespace tagflow::detail
