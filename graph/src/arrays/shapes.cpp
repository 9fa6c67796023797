#include <tagflow/graph/shapes.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <span>

namespace tagflow::detail {

std::optional<std::size_t> counted_level(const SweepShape& sweep) {
  const std::size_t level = sweep.is_aged[1] ? 1 : 0;
  const auto gives_age = [level](const Access& fetch) { return fetch.ages[level].follows; };
  const bool counts = sweep.is_aged[level] && std::ranges::none_of(sweep.fetches, gives_age);
  return counts ? std::optional(level) : std::nullopt;
}

bool takes_turns(const SweepShape& sweep) {
  return sweep.ordering != Ordering::none || sweep.fetches.empty() || counted_level(sweep);
}

bool is_lead(const SweepShape& sweep, const Access& fetch) {
  const std::optional<std::size_t> counted = counted_level(sweep);
  for (std::size_t level = 0; level < age_levels; ++level) {
    if (sweep.is_aged[level] && !fetch.ages[level].follows && counted != level) {
      return false;
    }
  }
  return !counted || fetch.ages[0].follows;
}

bool grows(const ArrayShape& array) {
  return std::ranges::count(array.extents, endless) > 0;
}

bool is_open(const Access& access) {
  const auto unsubscripted = std::span(access.array->extents).subspan(access.subscripts.size());
  return std::ranges::count(unsubscripted, endless) > 0;
}

Ages generation_of(const Access& access, const Ages& ages) {
  Ages generation{};
  for (std::size_t level = 0; level < age_levels; ++level) {
    generation[level] = access.ages[level].offset + (access.ages[level].follows ? ages[level] : 0);
  }
  return generation;
}

Ages sweep_of(const Access& access, const Ages& generation) {
  Ages ages{};
  for (std::size_t level = 0; level < age_levels; ++level) {
    ages[level] = access.ages[level].follows ? generation[level] - access.ages[level].offset : 0;
  }
  return ages;
}

bool may_name(const Access& access, const Ages& generation) {
  const Ages ages = sweep_of(access, generation);
  return std::ranges::min(ages) >= 0 && generation_of(access, ages) == generation;
}

bool marks_array(const SweepShape& sweep, const Access& store) {
  const ArrayShape& array = *store.array;
  return array.ending != Ending::none && (array.levels < 2 || counted_level(sweep) != 0);
}

std::string spell(const ArrayShape& array, const Ages& ages) {
  std::string text = array.name;
  for (const std::int64_t age : std::span(ages).first(array.levels)) {
    text += fmt::format("({})", age);
  }
  return text;
}

std::string spell(const ArrayShape& array, const Ages& ages, const Point& position) {
  std::string text = spell(array, ages);
  for (const Coordinate coordinate : std::span(position).first(array.dimensions)) {
    text += fmt::format("[{}]", coordinate);
  }
  return text;
}

Tag tag_of(const SweepShape& sweep, const Ages& ages, const Point& instance) {
  Tag tag{.age = static_cast<Age>(ages[0])};
  if (sweep.is_aged[1]) {
    tag.path.push_back({ages[1]});
  }
  Point index{};
  std::ranges::transform(sweep.tag_order, index.begin(),
                         [&](std::size_t side) { return instance[side] * sweep.steps[side]; });
  if (sweep.indices > 0) {
    tag.path.emplace_back(std::span<const Coordinate>(index).first(sweep.indices));
  }
  return tag;
}

}  // namespace tagflow::detail
