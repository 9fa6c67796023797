#include "arrays/lines.hpp"

namespace tagflow::detail {

std::size_t Lines::level_of(NodeId node) const {
  return plan_.is_array(node) ? std::max<std::size_t>(plan_.array(node).shape->levels, 1) - 1
                              : plan_.sweep(node).counted_level.value_or(0);
}

Admission Lines::judge(const AgedNode& key) const {
  const bool is_array = plan_.is_array(key.node);
  if (is_array && plan_.array(key.node).shape->ending == Ending::none) {
    return Admission::admitted;
  }
  const Line* known = find_in(lines_, line_of(key));
  const Line line = known != nullptr ? *known : Line();
  if (key.ages[level_of(key.node)] <= line.newest) {
    return Admission::admitted;
  }
  if (line.has_ended) {
    return Admission::past_last;
  }
  return is_array ? Admission::undecided : Admission::admitted;
}

AgedNode Lines::frontier(AgedNode key) const {
  const Line* line = find_in(lines_, line_of(key));
  key.ages[level_of(key.node)] = line != nullptr ? line->newest : 0;
  return key;
}

bool Lines::admit(const AgedNode& key, bool is_last) {
  Line& line = lines_[line_of(key)];
  const std::int64_t age = key.ages[level_of(key.node)];
  if (line.has_ended || (age <= line.newest && !is_last)) {
    return false;
  }
  line = {age, is_last};
  return true;
}

std::optional<AgedNode> Lines::successor(AgedNode generation, Marks marks) const {
  if (!marks.ordinary || plan_.array(generation.node).shape->ending != Ending::all) {
    return std::nullopt;
  }
  ++generation.ages[level_of(generation.node)];
  return generation;
}

std::vector<Admitted> Lines::all() const {
  std::vector<Admitted> newest;
  for (const auto& [key, line] : lines_) {
    newest.push_back({frontier(key), line.has_ended});
  }
  return newest;
}

void Lines::forget_before(std::int64_t oldest) {
  const Interval forgotten{plan_.latest_fixed_age() + 1, oldest - plan_.longest_reach()};
  std::erase_if(lines_, [forgotten](const auto& entry) {
    return forgotten.begin <= entry.first.ages[0] && entry.first.ages[0] < forgotten.end;
  });
}

AgedNode Lines::line_of(AgedNode key) const {
  key.ages[level_of(key.node)] = 0;
  return key;
}

Marks marks_left(const SystemPlan& plan, const StorePlan& store, Marks made) {
  return marks_array(*plan.sweep(store.sweep).shape, *store.access)
             ? made
             : Marks{.ordinary = made.ordinary || made.final};
}

}  // namespace tagflow::detail
