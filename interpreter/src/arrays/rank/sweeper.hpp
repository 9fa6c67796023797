#pragma once

#include <tagflow/graph/sweep_task.hpp>

#include <cstdint>
#include <map>
#include <optional>
#include <vector>

#include "arrays/system_plan.hpp"
#include "dataflow/firing/invocation.hpp"
#include "dataflow/firing/lifecycle.hpp"
#include "dataflow/routing/router.hpp"
#include "protocol/array_messages.hpp"

namespace tagflow::detail {

/// Calls the kernels of one system on one rank, and sends off the items that it gives. It needs no
/// lock: what it keeps of a kernel is only for one that is fired in turn.
class Sweeper {
 public:
  Sweeper(const SystemPlan& plan, const CallSetting& setting, Lifecycle& lifecycle, Router& router)
      : plan_(plan),
        setting_(setting),
        lifecycle_(lifecycle),
        router_(router),
        is_begun_(plan.size()),
        items_given_(setting.layout.resumption().first_age(plan.links().stream)) {}

  struct Result {
    bool has_failed = false;
    /// In a traced run.
    Stamp firing = 0;
  };

  Result fire(NodeId node, SweepTask& task, FiringHost& host, Effects& effects);

  /// The states of the kernels that have one, or nothing after a failure. None of those that fire
  /// in order may be firing.
  std::optional<std::map<NodeId, KernelState>> save(FiringHost& host, Effects& effects);
  Age items_given() const noexcept { return items_given_; }

  /// Finishes the kernels that are fired in turn here, and ends the stream of items.
  void finish(const SystemEnd& end, FiringHost& host, Effects& effects);

 private:
  void begin(NodeId node, FiringHost& host, Effects& effects);
  void give(Value item, Effects& effects);

  const SystemPlan& plan_;
  const CallSetting& setting_;
  Lifecycle& lifecycle_;
  Router& router_;
  /// By node. Not a vector of bool, whose elements share bytes between threads.
  std::vector<std::uint8_t> is_begun_;
  Age items_given_;
};

}  // namespace tagflow::detail
