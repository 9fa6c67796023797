#include "arrays/tracker/tracker.hpp"

#include <algorithm>
#include <utility>

#include "arrays/tracker/faults.hpp"

namespace tagflow::detail {

void Tracker::begin() {
  has_begun_ = true;
  for (const NodeId node : plan_.sweeps()) {
    const SweepPlan& sweep = plan_.sweep(node);
    if (sweep.fetches.empty() || sweep.counted_level == 0) {
      open_sweep({node});
    }
  }
}

void Tracker::stop_at(Age age) {
  has_failed_ = true;
  pace_.stop_at(static_cast<std::int64_t>(std::min<Age>(age, forever - 1)));
}

void Tracker::note_unread() {
  if (plan_.sinks().empty()) {
    pace_.stop_at(0);
  }
}

Tracker::Ruling Tracker::rule() {
  if (!has_begun_ || has_ended_) {
    return {};
  }
  do {
    work_off_agenda();
  } while (pace_.is_idle() && !pace_.is_stopped() && break_deadlock());
  if (is_winding_down()) {
    pace_.freeze();
  }
  oldest_ = std::max(oldest_, oldest_open_age());
  ruling_.decrees.bounds = pace_.advance(oldest_);
  if (ruling_.decrees.bounds) {
    census_.lines.forget_before(oldest_);
  }
  if (pace_.is_idle()) {
    has_ended_ = true;
    const bool has_more = is_checkpointed() ? !census_.sweeps.empty() : pace_.has_busy();
    ruling_.is_cancelled = ruling_.is_cancelled || (is_cancelled_ && has_more);
    ruling_.decrees.end = {.ages = static_cast<Age>(ages_fired_), .has_failed = has_failed_};
  }
  return std::exchange(ruling_, {.decrees = {.system = plan_.links().first}});
}

void Tracker::work_off_agenda() {
  while (!stale_.empty() || !agenda_.empty()) {
    if (!stale_.empty()) {
      match(stale_.extract(stale_.begin()).value());
      continue;
    }
    const Question question = agenda_.front();
    agenda_.pop_front();
    const AgedNode key{question.node, first_ages(question.ages)};
    if (!question.is_about_record) {
      if (const std::optional<AgedNode> blocker = try_to_close(question.node, question.ages)) {
        filed_[*blocker].push_back(question);
      }
    } else if (!plan_.is_array(key.node)) {
      if (SweepRecord* sweep = find_in(census_.sweeps, key)) {
        review_sweep(key, *sweep);
      }
    } else if (GenerationRecord* generation = find_in(census_.generations, key)) {
      review_generation(key, *generation);
    }
    tidy(question.node);
  }
}

void Tracker::ask_about(const AgedNode& key) {
  agenda_.push_back({key.node, box_of_ages(key.ages)});
}

/// Null if it has no record.
std::optional<AgedNode>* Tracker::awaited_by(const AgedNode& key) {
  if (plan_.is_array(key.node)) {
    GenerationRecord* generation = find_in(census_.generations, key);
    return generation != nullptr ? &generation->awaited : nullptr;
  }
  SweepRecord* sweep = find_in(census_.sweeps, key);
  return sweep != nullptr ? &sweep->awaited : nullptr;
}

void Tracker::file(const AgedNode& waiter, const AgedNode& blocker) {
  *awaited_by(waiter) = blocker;
  filed_[blocker].push_back({waiter.node, box_of_ages(waiter.ages)});
  // A longer cycle is found once all else has come to rest.
  std::optional<AgedNode> link = blocker;
  for (std::size_t steps = 0; link && link != waiter && steps < plan_.size(); ++steps) {
    const std::optional<AgedNode>* next = awaited_by(*link);
    link = next != nullptr ? *next : std::nullopt;
  }
  if (link == waiter) {
    break_cycle(waiter);
  }
}

void Tracker::wake(const AgedNode& blocker) {
  const auto filed = filed_.extract(blocker);
  if (!filed) {
    return;
  }
  for (const Question& question : filed.mapped()) {
    std::optional<AgedNode>* awaited =
        question.is_about_record ? awaited_by({question.node, first_ages(question.ages)}) : nullptr;
    if (awaited != nullptr && *awaited == blocker) {
      awaited->reset();
      agenda_.push_back(question);
    } else if (!question.is_about_record) {
      agenda_.push_back(question);
    }
  }
}

/// With nothing busy, whatever still waits leads into a cycle. Returns whether there is one.
bool Tracker::break_deadlock() {
  if (filed_.empty()) {
    return false;
  }
  std::optional<AgedNode> link = filed_.begin()->first;
  for (SweepsByAge passed; link && passed.insert(*link).second;) {
    const std::optional<AgedNode>* next = awaited_by(*link);
    link = next != nullptr ? *next : std::nullopt;
  }
  if (link) {
    break_cycle(*link);
  }
  return link.has_value();
}

/// A sweep that waits for its turn can fire what it has, the oldest first. A seal cannot be forced.
void Tracker::break_cycle(const AgedNode& member) {
  std::vector<AgedNode> cycle{member};
  while (awaited_by(cycle.back())->value_or(member) != member) {
    cycle.push_back(awaited_by(cycle.back())->value_or(member));
  }
  const AgedNode first = std::ranges::min(cycle, {}, [this](const AgedNode& key) {
    return std::tuple(plan_.is_array(key.node), key.ages, key.node);
  });
  if (plan_.is_array(first.node)) {
    fail(circular_wait(plan_, first));
  } else {
    permit(first, census_.sweeps.at(first));
  }
}

/// Returns the blocker if there is one.
std::optional<AgedNode> Tracker::try_to_close(NodeId node, const AgeBox& ages,
                                              const std::optional<AgedNode>& asking) {
  if (is_empty(ages) || census_.closures.of(node).contains(ages)) {
    return std::nullopt;
  }
  const std::optional<AgedNode> blocker = prospects_.find_blocker(node, ages, asking);
  if (!blocker) {
    close(prospects_.dead_ends());
  }
  return blocker;
}

/// Last ages come first, since they excuse sweeps; and sweeps leave voids for the measures.
void Tracker::close(const PooledVector<Prospects::Visit>& ends) {
  PooledVector<AgedNode> sweeps;
  for (const auto& [node, ages] : ends) {
    if (!plan_.is_array(node)) {
      census_.closures.add(node, ages);
      ruling_.decrees.closed.push_back({node, ages});
      std::ranges::copy(keys_in(census_.sweeps, node, ages), std::back_inserter(sweeps));
      continue;
    }
    for (const AgedNode& key : keys_in(census_.generations, node, ages)) {
      decide_ending(key, census_.generations.at(key));
    }
  }
  std::ranges::sort(sweeps, {}, [](const AgedNode& key) { return std::tuple(key.ages, key.node); });
  for (const AgedNode& key : sweeps) {
    retire(key);
  }
  for (const auto& [node, ages] : ends) {
    if (plan_.is_array(node)) {
      seal(node, ages);
    } else {
      forget_inputs(node, ages);
    }
  }
}

/// Ages that have never had a record leave gaps among the closed ones, which must not pile up.
void Tracker::tidy(NodeId node) {
  constexpr std::size_t most_boxes = 16;
  const std::span<const Box> closed = census_.closures.of(node).boxes();
  if (closed.size() <= most_boxes || !stale_.empty()) {
    return;
  }
  const Ages middle = first_ages(closed[closed.size() / 2]);
  try_to_close(node, {Interval{0, middle[0]}, plan_.all_ages(node)[1]});
  if (stale_.empty()) {
    try_to_close(node, {Interval{middle[0], middle[0] + 1}, Interval{0, middle[1]}});
  }
}

void Tracker::fail(Failure failure) {
  stop_at(first_discarded_age(failure));
  ruling_.failures.push_back(std::move(failure));
}

std::int64_t Tracker::oldest_open_age() const {
  std::int64_t oldest = ages_fired_;
  for (auto first = census_.sweeps.begin(); first != census_.sweeps.end();
       first = census_.sweeps.lower_bound(AgedNode{first->first.node + 1})) {
    if (plan_.sweep(first->first.node).shape->is_aged[0]) {
      oldest = std::min(oldest, first->first.ages[0]);
    }
  }
  return oldest;
}

/// The items that are on their way to an inlet are in flight too.
bool Tracker::is_winding_down() const {
  const NodeId inlet = plan_.links().inlet;
  return is_cancelled_ && (inlet == no_node || census_.closures.has({inlet, {forever - 1, 0}}));
}

}  // namespace tagflow::detail
