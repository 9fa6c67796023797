#include "arrays/rank/backlog.hpp"

#include <algorithm>

#include "arrays/tracker/pace.hpp"

namespace tagflow::detail {
namespace {

/// The first instances of `box`, in whole rows where `most` allows that.
Box front_of(Box box, Coordinate most) {
  for (Interval& side : box) {
    const Coordinate slab = volume(box) / length(side);
    side.end = side.begin + std::clamp<Coordinate>(most / slab, 1, length(side));
    if (slab <= most) {
      break;
    }
  }
  return box;
}

/// The first box of `region`, as far as its instances come before those of any other.
Box first_in_order(const Region& region) {
  const std::span<const Box> boxes = region.boxes();
  Box first = boxes.front();
  for (std::size_t side = 0; boxes.size() > 1 && boxes[0][side] == boxes[1][side]; ++side) {
    first[side].end = first[side].begin + 1;
  }
  return first;
}

}  // namespace

Backlog::Backlog(const SystemPlan& plan, const Shares& shares, const Closures& closures,
                 const Holdings& holdings, Gate is_open)
    : plan_(plan),
      shares_(shares),
      closures_(closures),
      holdings_(holdings),
      is_open_(std::move(is_open)),
      workers_(own_workers(plan.layout().cluster())),
      paces_(plan.size()) {}

void Backlog::note_arrival(const AgedNode& generation) {
  const Rank rank = plan_.layout().rank();
  for (const FetchPlan* fetch : plan_.array(generation.node).readers) {
    const AgeBox readers = closures_.readers_of(*fetch, generation);
    const AgedNode first{fetch->sweep, first_ages(readers)};
    if (fetch->is_lead && !is_empty(readers) && !plan_.sweep(fetch->sweep).takes_turns &&
        shares_.owner_of(first).value_or(rank) == rank && !closures_.has(first)) {
      work_.try_emplace(first);
    }
    for (const auto& [sweep, work] : entries_in(work_, fetch->sweep, readers)) {
      stale_.insert(sweep);
    }
  }
}

void Backlog::on(const Permit& permit) {
  if (shares_.owner_of(permit.sweep) == plan_.layout().rank()) {
    work_[permit.sweep].permitted |= permit.instances;
    stale_.insert(permit.sweep);
  }
}

void Backlog::on(const Closed& closed) {
  for (const AgedNode& sweep : keys_in(work_, closed.node, closed.ages)) {
    work_.erase(sweep);
    stale_.erase(sweep);
  }
}

void Backlog::on(const Bounds& bounds) {
  outer_bound_ = std::max(outer_bound_, bounds.outer);
  for (const auto& [outer, inner] : bounds.inner) {
    inner_bounds_[outer] = std::max(inner_bounds_[outer], inner);
  }
  inner_bounds_.erase(inner_bounds_.begin(),
                      inner_bounds_.lower_bound(bounds.oldest - plan_.longest_reach()));
}

std::optional<Backlog::Batch> Backlog::take(bool only_if_quick) {
  refresh();
  const std::optional<AgedNode> sweep = most_urgent();
  if (!sweep) {
    return std::nullopt;
  }
  Work& work = work_.at(*sweep);
  const Coordinate waiting = work.fireable.volume();
  if (only_if_quick && !paces_[plan_.place_of(sweep->node)].is_quick(waiting)) {
    return std::nullopt;
  }
  const bool is_ordered = plan_.sweep(sweep->node).shape->ordering != Ordering::none;
  const Box instances =
      front_of(is_ordered ? first_in_order(work.fireable) : work.fireable.boxes().front(),
               batch_size(*sweep, waiting));
  work.is_held = is_ordered;
  work.taken |= Region(instances);
  work.fireable -= Region(instances);
  if (work.fireable.empty()) {
    ready_.erase(*sweep);
  }
  return Batch{*sweep, instances};
}

void Backlog::finish(const Batch& batch, Clock::duration taken, bool has_failed) {
  paces_[plan_.place_of(batch.sweep.node)].add(volume(batch.instances), taken);
  Work& work = work_.at(batch.sweep);
  work.is_held = has_failed && plan_.sweep(batch.sweep.node).shape->ordering != Ordering::none;
}

Backlog::Outlook Backlog::outlook() {
  refresh();
  Outlook outlook;
  for (auto sweep = ready_.begin(); sweep != ready_.end() && outlook.batches < workers_; ++sweep) {
    const Work& work = work_.at(*sweep);
    if (!may_fire(*sweep, work)) {
      continue;
    }
    outlook.age = outlook.batches == 0 ? static_cast<Age>(sweep->ages[0]) : outlook.age;
    const Coordinate waiting = work.fireable.volume();
    const bool is_ordered = plan_.sweep(sweep->node).shape->ordering != Ordering::none;
    const Coordinate batches = is_ordered ? 1 : 1 + ((waiting - 1) / batch_size(*sweep, waiting));
    outlook.batches = static_cast<int>(std::min<Coordinate>(outlook.batches + batches, workers_));
  }
  return outlook;
}

bool Backlog::has_more_of(const AgedNode& sweep) {
  refresh();
  return ready_.contains(sweep) && may_fire(sweep, work_.at(sweep));
}

void Backlog::refresh() {
  while (!stale_.empty()) {
    auto entry = stale_.extract(stale_.begin());
    const AgedNode& sweep = entry.value();
    const SweepPlan& plan = plan_.sweep(sweep.node);
    Work& work = work_.at(sweep);
    const Region untaken =
        (plan.takes_turns ? work.permitted : shares_.share_of(sweep.node, plan_.layout().rank())) -
        work.taken;
    work.fireable = holdings_.find_enabled(plan, sweep.ages, untaken);
    if (plan.takes_turns && work.fireable != untaken) {
      // Its pieces are on their way, and its order must not depend on theirs.
      work.fireable = {};
    }
    if (work.fireable.empty()) {
      ready_.erase(sweep);
    } else {
      ready_.insert(std::move(entry));
    }
  }
}

bool Backlog::may_fire(const AgedNode& sweep, const Work& work) const {
  if (work.is_held || sweep.ages[0] >= outer_bound_) {
    return false;
  }
  if (sweep.ages[1] >= inner_window(plan_.layout().cluster())) {
    const auto bound = inner_bounds_.find(sweep.ages[0]);
    if (bound == inner_bounds_.end() || sweep.ages[1] >= bound->second) {
      return false;
    }
  }
  return is_open_(sweep);
}

/// The oldest, but other ranks may be waiting for what a source gives.
std::optional<AgedNode> Backlog::most_urgent() const {
  std::optional<AgedNode> oldest;
  for (const AgedNode& sweep : ready_) {
    const bool is_source = plan_.sweep(sweep.node).counted_level == 0;
    if ((!oldest || is_source) && may_fire(sweep, work_.at(sweep))) {
      oldest = sweep;
      if (is_source || plan_.layout().ranks() == 1) {
        break;
      }
    }
  }
  return oldest;
}

Coordinate Backlog::batch_size(const AgedNode& sweep, Coordinate waiting) const {
  const bool is_ordered = plan_.sweep(sweep.node).shape->ordering != Ordering::none;
  return std::min(paces_[plan_.place_of(sweep.node)].batch(waiting, is_ordered ? 1 : workers_),
                  static_cast<Coordinate>(plan_.layout().cluster().largest_batch_of_instances));
}

}  // namespace tagflow::detail
