#pragma once

#include <tagflow/graph/node.hpp>
#include <tagflow/graph/pooled.hpp>
#include <tagflow/graph/shapes.hpp>

#include <algorithm>
#include <compare>
#include <map>
#include <ranges>
#include <set>
#include <tuple>

namespace tagflow::detail {

/// A generation of an array node, or a sweep of a sweep node.
struct AgedNode {
  NodeId node = 0;
  Ages ages{};

  bool operator==(const AgedNode&) const = default;

  // Not by default, which would compare the ages in a loop.
  bool operator<(const AgedNode& other) const {
    return std::tie(node, ages[0], ages[1]) < std::tie(other.node, other.ages[0], other.ages[1]);
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, ages);
  }
};

/// Of one age, the node that is furthest downstream comes first.
struct OldestFirst {
  bool operator()(const AgedNode& left, const AgedNode& right) const {
    return std::tie(left.ages[0], left.ages[1], right.node) <
           std::tie(right.ages[0], right.ages[1], left.node);
  }
};

using SweepsByAge = std::set<AgedNode, OldestFirst, PoolAllocator<AgedNode>>;

template <class Record>
using AgedMap =
    std::map<AgedNode, Record, std::less<>, PoolAllocator<std::pair<const AgedNode, Record>>>;

/// No age is as late.
inline constexpr std::int64_t forever = INT64_MAX / 2;

/// Outer ages on its first side, and inner ones on its second.
using AgeBox = Box;

constexpr AgeBox box_of_ages(const Ages& ages) {
  return box_at({ages[0], ages[1], 0, 0});
}

constexpr Ages first_ages(const AgeBox& box) {
  return {box[0].begin, box[1].begin};
}

constexpr Interval shifted(Interval ages, std::int64_t offset) {
  return {std::max<std::int64_t>(ages.begin + offset, 0),
          ages.end == forever ? forever : ages.end + offset};
}

/// The generations that `access` names in `sweeps`.
inline AgeBox named_in(const Access& access, AgeBox sweeps) {
  for (std::size_t level = 0; level < age_levels; ++level) {
    const auto [follows, offset] = access.ages[level];
    sweeps[level] = shifted(follows ? sweeps[level] : Interval{}, offset);
  }
  return sweeps;
}

/// The sweeps in which `access` names any of `generations`.
inline AgeBox naming(const SweepShape& sweep, const Access& access, AgeBox generations) {
  for (std::size_t level = 0; level < age_levels; ++level) {
    const auto [follows, offset] = access.ages[level];
    Interval& ages = generations[level];
    if (follows) {
      ages = shifted(ages, -offset);
    } else if (ages.begin <= offset && offset < ages.end) {
      ages = {0, sweep.is_aged[level] ? forever : 1};
    } else {
      return empty_box;
    }
  }
  return generations;
}

/// The entries of an AgedMap for `node` within `box`, the oldest first.
template <class Map>
auto entries_in(Map& records, NodeId node, const AgeBox& box) {
  const auto first = records.lower_bound(AgedNode{node, first_ages(box)});
  const auto last =
      is_empty(box) ? first : records.lower_bound(AgedNode{node, {box[0].end - 1, box[1].end}});
  return std::ranges::subrange(first, last) |
         std::views::filter([inner = box[1]](const auto& entry) {
           return inner.begin <= entry.first.ages[1] && entry.first.ages[1] < inner.end;
         });
}

/// The same as keys, for a loop that changes the map.
template <class Map>
PooledVector<AgedNode> keys_in(const Map& records, NodeId node, const AgeBox& box) {
  PooledVector<AgedNode> keys;
  for (const auto& entry : entries_in(records, node, box)) {
    keys.push_back(entry.first);
  }
  return keys;
}

/// Null if there is none.
template <class Map>
auto* find_in(Map& records, const AgedNode& key) {
  const auto found = records.find(key);
  return found != records.end() ? &found->second : nullptr;
}

}  // namespace tagflow::detail
