#include "arrays/rank/sweeper.hpp"

#include <algorithm>
#include <utility>

namespace tagflow::detail {

Sweeper::Result Sweeper::fire(NodeId node, SweepTask& task, FiringHost& host, Effects& effects) {
  const SweepShape& shape = *plan_.sweep(node).shape;
  const auto age = static_cast<Age>(task.ages[0]);
  if (shape.takes_items && !task.item.has_value()) {
    setting_.ledger.echo(node, age, effects);
    return {.has_failed = true};
  }
  if (shape.ordering != Ordering::none) {
    begin(node, host, effects);
    if (!lifecycle_.is_open(node)) {
      return {.has_failed = true};
    }
  }
  Invocation invocation(setting_, node, {.age = age}, 0, host, effects);
  const Result result{.has_failed = !invocation.fire(task), .firing = invocation.last_firing()};
  if (shape.gives_items && !result.has_failed) {
    task.item.set_maker(result.firing);
    give(std::move(task.item), effects);
  }
  return result;
}

std::optional<std::map<NodeId, KernelState>> Sweeper::save(FiringHost& host, Effects& effects) {
  std::map<NodeId, KernelState> states;
  for (const NodeId node : plan_.sweeps()) {
    if (setting_.layout.plan(node).kernel->persistence() != Persistence::saved) {
      continue;
    }
    begin(node, host, effects);
    std::optional<KernelState> state = lifecycle_.save(node, 0, host, effects);
    if (!state) {
      return std::nullopt;
    }
    states.emplace(node, std::move(*state));
  }
  if (!plan_.sinks().empty()) {
    flush_what_was_printed();
  }
  return states;
}

void Sweeper::finish(const SystemEnd& end, FiringHost& host, Effects& effects) {
  const Layout& layout = setting_.layout;
  if (end.has_failed) {
    // The Stop may still be on its way, and no kernel must take its ages for all.
    setting_.stops.request_stop(plan_.links().stream);
  }
  std::vector<NodeId> own;
  std::ranges::copy_if(plan_.sweeps(), std::back_inserter(own), [&](NodeId node) {
    return plan_.sweep(node).shape->ordering != Ordering::none &&
           layout.rank_of(node) == layout.rank();
  });
  std::ranges::sort(own, {}, [this](NodeId node) { return plan_.sweep(node).shape->number; });
  for (const NodeId node : own) {
    // One that has had no instance may still have an empty file to leave.
    if (!end.has_failed) {
      begin(node, host, effects);
    }
    lifecycle_.finish(node, end.ages, host, effects);
  }
  if (const NodeId outlet = plan_.links().outlet; std::ranges::count(own, outlet) > 0) {
    if (end.has_failed) {
      give(Value(Gap::discarded), effects);
    }
    router_.emit_end(outlet, items_given_, effects);
  }
}

void Sweeper::begin(NodeId node, FiringHost& host, Effects& effects) {
  if (std::exchange(is_begun_[plan_.place_of(node)], 1) == 0) {
    lifecycle_.open(node, host, effects);
  }
}

void Sweeper::give(Value item, Effects& effects) {
  const NodeId outlet = plan_.links().outlet;
  const Rank home = setting_.layout.nearest_home(plan_.links().stream);
  router_.emit({outlet, static_cast<std::uint32_t>(plan_.sweep(outlet).stores.size())},
               {{.age = items_given_++, .home = home}, only(std::move(item))}, effects);
}

}  // namespace tagflow::detail
