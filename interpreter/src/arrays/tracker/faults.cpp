#include "arrays/tracker/faults.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>

namespace tagflow::detail {
namespace {

Failure fault_of(const SystemPlan& plan, NodeId node, Tag tag, std::string_view prefix,
                 const std::string& reason) {
  return {.phase = Failure::Phase::running,
          .stream = plan.links().stream,
          .age = tag.age,
          .node = node,
          .message = std::string(prefix) + reason,
          .origin = {
              .node = plan.layout().graph()[node].name, .tag = std::move(tag), .reason = reason}};
}

std::string spell_sweep(const SystemPlan& plan, NodeId node, const Ages& ages) {
  const SweepShape& shape = *plan.sweep(node).shape;
  return fmt::format("\"{}\"{}{}", plan.layout().graph()[node].name,
                     shape.is_aged[0] ? fmt::format(" at age {}", ages[0]) : "",
                     shape.is_aged[1] ? fmt::format(" [{}]", ages[1]) : "");
}

std::string spell_claim(const SystemPlan& plan, const Claim& claim) {
  return fmt::format("{} ({})", spell_sweep(plan, claim.store->sweep, claim.sweep),
                     claim.store->access->origin);
}

}  // namespace

Failure double_store(const SystemPlan& plan, const Point& position, const Claim& one,
                     const Claim& other) {
  const auto order = [](const Claim& claim) {
    return std::tuple(claim.sweep, claim.store->sweep, claim.store);
  };
  const auto [first, second] = std::ranges::minmax(one, other, {}, order);
  const Access& store = *first.store->access;
  const std::string writers =
      order(first) == order(second)
          ? "by two instances of " + spell_claim(plan, first)
          : fmt::format("by {} and by {}", spell_claim(plan, first), spell_claim(plan, second));
  Tag tag{.age = static_cast<Age>(second.sweep[0])};
  if (store.array->dimensions > 0) {
    tag.path.emplace_back(std::span(position).first(store.array->dimensions));
  }
  return fault_of(
      plan, second.store->sweep, std::move(tag), "",
      fmt::format("{} is stored twice: {}",
                  spell(*store.array, generation_of(store, first.sweep), position), writers));
}

Failure unmet_fetch(const SystemPlan& plan, const FetchPlan& fetch, const Ages& sweep,
                    const Point& instance, const std::optional<Point>& position) {
  const Access& access = *fetch.access;
  const Ages generation = generation_of(access, sweep);
  const Tag tag = tag_of(*plan.sweep(fetch.sweep).shape, sweep, instance);
  return fault_of(plan, fetch.sweep, tag, "stalled: ",
                  fmt::format("\"{}\" at {} waits for {}, which nothing will store ({})",
                              plan.layout().graph()[fetch.sweep].name, to_string(tag),
                              position ? spell(*access.array, generation, *position)
                                       : spell(*access.array, generation),
                              access.origin));
}

Failure circular_wait(const SystemPlan& plan, const AgedNode& generation) {
  const ArrayPlan& array = plan.array(generation.node);
  // A reader that is in the cycle is the best to name.
  const auto reader = std::ranges::max_element(array.readers, {}, [&](const FetchPlan* fetch) {
    return std::tuple(may_name(*fetch->access, generation.ages),
                      bool{nodes_reached(plan.layout().structure(), fetch->sweep)[generation.node]},
                      fetch->reads_holes || fetch->needs_extents);
  });
  const FetchPlan& fetch = **reader;
  const Ages sweep = sweep_of(*fetch.access, generation.ages);
  return fault_of(
      plan, fetch.sweep, {.age = static_cast<Age>(std::max<std::int64_t>(sweep[0], 0))},
      "stalled: ",
      fmt::format("{} waits until nothing more can be stored to {}, or to an age before it, but "
                  "might itself lead to such a store ({})",
                  spell_sweep(plan, fetch.sweep, sweep), spell(*array.shape, generation.ages),
                  fetch.access->origin));
}

}  // namespace tagflow::detail
