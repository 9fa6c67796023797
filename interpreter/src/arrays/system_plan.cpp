#include "arrays/system_plan.hpp"

#include <tagflow/graph/reach.hpp>

#include <algorithm>
#include <cstdlib>
#include <span>

namespace tagflow::detail {
namespace {

bool has_edge_that_grows(const Access& fetch) {
  const auto subscripted = std::span(fetch.array->extents).first(fetch.subscripts.size());
  return fetch.edge != Edge::none && std::ranges::count(subscripted, endless) > 0;
}

bool has_variable(const Access& access) {
  return std::ranges::any_of(
      access.subscripts, [](const Subscript& subscript) { return subscript.variable.has_value(); });
}

/// Whether `store` names no later ages than its sweep fetches.
bool stays_behind(const SweepShape& sweep, const Access& store) {
  for (std::size_t level = 0; level < age_levels; ++level) {
    const auto is_as_late = [&](const Access& fetch) {
      return fetch.ages[level].follows && fetch.ages[level].offset >= store.ages[level].offset;
    };
    if (store.ages[level].follows && std::ranges::none_of(sweep.fetches, is_as_late)) {
      return false;
    }
  }
  return !counted_level(sweep);
}

bool pads_own_store(const SweepShape& sweep, const Access& fetch) {
  return fetch.edge == Edge::pad && !grows(*fetch.array) &&
         std::ranges::any_of(sweep.stores, [&fetch](const Access& store) {
           return store.array == fetch.array && store.ages == fetch.ages;
         });
}

/// Whether the edge of its array may deny instances to the sweep, or a jagged row's end.
bool trims(const Access& fetch) {
  const auto is_shifted = [](const Subscript& subscript) {
    return subscript.variable &&
           (subscript.offset != 0 || subscript.pitch != 1 || subscript.width != 1);
  };
  return (fetch.edge == Edge::none && std::ranges::any_of(fetch.subscripts, is_shifted)) ||
         (grows(*fetch.array) && fetch.subscripts.size() > 1);
}

}  // namespace

SystemPlan::SystemPlan(const Layout& layout, const SystemLinks& links)
    : layout_(layout), links_(links), first_sweep_(links.first) {
  for (; first_sweep_ < links.end && layout.graph()[first_sweep_].array; ++first_sweep_) {
    arrays_.push_back({.shape = layout.graph()[first_sweep_].array.get()});
  }
  for (const NodeId node : sweeps()) {
    sweeps_.push_back(plan_sweep(node));
  }
  for (const NodeId node : sweeps()) {
    link_sweep(node);
  }
  while (propagate_trims() || propagate_turns()) {
  }
  for (const NodeId node : sweeps()) {
    note_cycles(node);
  }
}

AgeBox SystemPlan::all_ages(NodeId node) const {
  AgeBox ages;
  for (std::size_t level = 0; level < age_levels; ++level) {
    const bool is_aged =
        is_array(node) ? level < array(node).shape->levels : sweep(node).shape->is_aged[level];
    ages[level].end = is_aged ? forever : 1;
  }
  return ages;
}

SweepPlan SystemPlan::plan_sweep(NodeId node) const {
  const SweepShape& shape = *layout_.graph()[node].sweep;
  const auto array_of = [this](const Access& access) {
    return links_.first + static_cast<NodeId>(access.array->number);
  };
  SweepPlan plan{.shape = &shape,
                 .counted_level = counted_level(shape),
                 .takes_turns = takes_turns(shape),
                 .domain = fixed_domain(shape)};
  for (const Access& fetch : shape.fetches) {
    plan.fetches.push_back({.access = &fetch,
                            .array = array_of(fetch),
                            .sweep = node,
                            .is_lead = is_lead(shape, fetch),
                            .needs_extents = has_edge_that_grows(fetch),
                            .reads_holes = is_open(fetch),
                            .starts_from_padding = pads_own_store(shape, fetch)});
  }
  for (const Access& store : shape.stores) {
    const bool collects = store.array->is_set || (grows(*store.array) && has_variable(store));
    plan.stores.push_back({.access = &store,
                           .array = array_of(store),
                           .sweep = node,
                           .founds = collects && (shape.indices > 0 || plan.counted_level),
                           .founds_without_instances = collects && stays_behind(shape, store)});
  }
  return plan;
}

void SystemPlan::link_sweep(NodeId node) {
  const auto note_age = [this](const Access& access) {
    const auto [follows, offset] = access.ages[0];
    longest_reach_ += follows ? std::abs(offset) : 0;
    latest_fixed_age_ = std::max(latest_fixed_age_, follows ? 0 : offset);
  };
  for (const FetchPlan& fetch : sweep(node).fetches) {
    arrays_[place_of(fetch.array)].readers.push_back(&fetch);
    note_age(*fetch.access);
  }
  for (const StorePlan& store : sweep(node).stores) {
    arrays_[place_of(store.array)].writers.push_back(&store);
    note_age(*store.access);
  }
  if (sweep(node).shape->ordering == Ordering::shared) {
    sinks_.push_back(node);
  }
}

void SystemPlan::note_cycles(NodeId node) {
  const std::vector<bool> is_reached = nodes_reached(layout_.structure(), node);
  for (FetchPlan& fetch : sweeps_[node - first_sweep_].fetches) {
    const Access& access = *fetch.access;
    // In a cycle, it would wait for a seal that waits for it.
    fetch.reads_voids = array(fetch.array).is_trimmed && !is_reached[fetch.array] &&
                        access.subscripts.size() < access.array->dimensions;
    fetch.may_run_dry = access.array->is_set && is_reached[fetch.array] && has_variable(access);
  }
}

/// Returns whether it has changed anything.
bool SystemPlan::propagate_trims() {
  const auto is_trimming = [this](const FetchPlan& fetch) {
    return trims(*fetch.access) || array(fetch.array).is_trimmed;
  };
  bool has_changed = false;
  for (const SweepPlan& plan : sweeps_) {
    if (std::ranges::none_of(plan.fetches, is_trimming)) {
      continue;
    }
    for (const StorePlan& store : plan.stores) {
      has_changed = !std::exchange(arrays_[place_of(store.array)].is_trimmed, true) || has_changed;
    }
  }
  return has_changed;
}

/// What an aged kernel stores to a field with no age may depend on all ages.
std::int64_t SystemPlan::latest_age_in(const FetchPlan& fetch, std::size_t level) const {
  const AgeTerm term = fetch.access->ages[level];
  std::int64_t latest = term.offset;
  for (const StorePlan* store : array(fetch.array).writers) {
    const SweepPlan& writer = sweep(store->sweep);
    if (!term.follows && store->access->ages[level] == term) {
      latest = std::max(latest, writer.shape->is_aged[level] ? forever : writer.turn[level]);
    }
  }
  return latest;
}

/// A kernel with no age has its turn at the latest age that it depends on.
bool SystemPlan::propagate_turns() {
  bool has_changed = false;
  for (SweepPlan& plan : sweeps_) {
    const Ages before = plan.turn;
    for (const FetchPlan& fetch : plan.fetches) {
      for (std::size_t level = 0; level < age_levels; ++level) {
        plan.turn[level] = std::max(plan.turn[level], latest_age_in(fetch, level));
      }
    }
    has_changed = has_changed || plan.turn != before;
  }
  return has_changed;
}

}  // namespace tagflow::detail
