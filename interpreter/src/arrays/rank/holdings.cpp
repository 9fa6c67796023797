#include "arrays/rank/holdings.hpp"

#include <tagflow/graph/reach.hpp>

#include <utility>

#include "arrays/coverage.hpp"

namespace tagflow::detail {
namespace {

const Measure* pointer_to(const std::optional<Measure>& measure) {
  return measure ? &*measure : nullptr;
}

}  // namespace

bool Holdings::add(const AgedNode& generation, const ArrayShape& array, Piece piece) {
  Holding* holding = open(generation);
  if (holding != nullptr) {
    holding->presence.add(array, piece.patch);
    holding->pieces.add(std::move(piece));
  }
  return holding != nullptr;
}

bool Holdings::add(const AgedNode& generation, Measure measure) {
  Holding* holding = open(generation);
  if (holding != nullptr) {
    holding->measure = std::move(measure);
  }
  return holding != nullptr;
}

const Measure* Holdings::measure_of(const AgedNode& generation) const {
  const Holding* holding = find_in(holdings_, generation);
  return holding != nullptr ? pointer_to(holding->measure) : nullptr;
}

Region Holdings::find_enabled(const SweepPlan& sweep, const Ages& ages, Region instances) const {
  for (const FetchPlan& fetch : sweep.fetches) {
    const Holding* holding = find_in(holdings_, generation_of(fetch, ages));
    if (instances.empty() || (holding == nullptr && !fetch.starts_from_padding)) {
      return {};
    }
    const Box bounds = instances.bounds();
    instances &= holding == nullptr
                     ? met_by(fetch, Presence(), nullptr, bounds)
                     : met_by(fetch, holding->presence, pointer_to(holding->measure), bounds);
  }
  return instances;
}

Supply Holdings::supply(const FetchPlan& fetch, const Ages& ages, const Box& instances) {
  const Access& access = *fetch.access;
  Holding& holding = holdings_[generation_of(fetch, ages)];
  Supply supply{.extents = extents_for(access, pointer_to(holding.measure))};
  if (access.subscripts.empty()) {
    if (!holding.whole) {
      holding.whole = std::allocate_shared<WholeGeneration>(PoolAllocator<WholeGeneration>());
    }
    supply.whole = holding.whole;
    supply.pieces = holding.pieces.all();
  } else {
    supply.pieces = holding.pieces.find(reach_of(access, instances, supply.extents));
  }
  return supply;
}

void Holdings::free(NodeId array, const AgeBox& ages) {
  for (const AgedNode& generation : keys_in(holdings_, array, ages)) {
    if (closures_.is_unread(generation)) {
      holdings_.erase(generation);
    }
  }
}

Holdings::Holding* Holdings::open(const AgedNode& generation) {
  if (Holding* holding = find_in(holdings_, generation)) {
    return holding;
  }
  return closures_.is_unread(generation) ? nullptr : &holdings_[generation];
}

}  // namespace tagflow::detail
