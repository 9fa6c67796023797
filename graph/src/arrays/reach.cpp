#include <tagflow/graph/reach.hpp>

#include <algorithm>

namespace tagflow::detail {
namespace {

using Intervals = PooledVector<Interval>;

/// Beyond any window, and still far from an overflow.
constexpr Coordinate far_away = INT64_MAX / 2;

constexpr Coordinate floor_divide(Coordinate dividend, Coordinate divisor) {
  return (dividend / divisor) - (dividend % divisor < 0 ? 1 : 0);
}

/// Keeps the instances whose first position lies in `firsts`.
void keep_starting_in(const Subscript& subscript, Interval firsts, Box& instances) {
  const Coordinate low = firsts.begin - subscript.offset;
  const Coordinate high = firsts.end - 1 - subscript.offset;
  if (!subscript.variable) {
    instances = low <= 0 && high >= 0 ? instances : empty_box;
    return;
  }
  const bool rises = subscript.pitch > 0;
  const Coordinate pitch = rises ? subscript.pitch : -subscript.pitch;
  const Interval numbers{-floor_divide(rises ? -low : high, pitch),
                         floor_divide(rises ? high : -low, pitch) + 1};
  instances[*subscript.variable] = overlap(instances[*subscript.variable], numbers);
}

void keep_overlapping(const Subscript& subscript, Interval positions, Box& instances) {
  keep_starting_in(subscript, {positions.begin - subscript.width + 1, positions.end}, instances);
}

Interval window_along(const Subscript& subscript, const Box& instances) {
  const Interval numbers = subscript.variable ? instances[*subscript.variable] : Interval{};
  const Coordinate first = numbers.begin * subscript.pitch;
  const Coordinate last = (numbers.end - 1) * subscript.pitch;
  return {std::min(first, last) + subscript.offset,
          std::max(first, last) + subscript.offset + subscript.width};
}

/// The positions that `window` stands for.
Intervals fold(Interval window, Edge edge, Coordinate extent) {
  if (extent == 0) {
    return {};
  }
  if (edge != Edge::wrap) {
    return {{std::clamp<Coordinate>(window.begin, 0, extent - 1),
             std::clamp<Coordinate>(window.end, 1, extent)}};
  }
  const Coordinate begin = window.begin - (floor_divide(window.begin, extent) * extent);
  const Coordinate end = begin + std::min(length(window), extent);
  return {{0, end - extent}, {begin, std::min(end, extent)}};
}

/// The reverse: the places in `window` that stand for `positions`.
Intervals unfold(Interval positions, Edge edge, Coordinate extent, Interval window) {
  if (edge == Edge::none) {
    return {positions};
  }
  if (edge != Edge::wrap) {
    return {{positions.begin == 0 ? -far_away : positions.begin,
             positions.end == extent ? far_away : positions.end}};
  }
  if (length(positions) == extent) {
    return {window};
  }
  Intervals copies;
  for (Coordinate shift = floor_divide(window.begin, extent) * extent; shift < window.end;
       shift += extent) {
    copies.push_back({positions.begin + shift, positions.end + shift});
  }
  return copies;
}

void add_users(const Access& access, const Box& positions, const Point& extents, std::size_t side,
               const Box& instances, Boxes& users) {
  if (side == access.subscripts.size()) {
    users.push_back(instances);
    return;
  }
  const Subscript& subscript = access.subscripts[side];
  for (const Interval places :
       unfold(positions[side], access.edge, extents[side], window_along(subscript, instances))) {
    Box kept = instances;
    keep_overlapping(subscript, places, kept);
    if (!is_empty(kept)) {
      add_users(access, positions, extents, side + 1, kept, users);
    }
  }
}

void add_folded(const Access& access, const Point& extents, std::size_t side, Box window,
                Boxes& folded) {
  if (side == access.subscripts.size()) {
    folded.push_back(window);
    return;
  }
  for (const Interval positions : fold(window[side], access.edge, extents[side])) {
    if (length(positions) > 0) {
      window[side] = positions;
      add_folded(access, extents, side + 1, window, folded);
    }
  }
}

/// Not if it is only fetched behind, as in `[x - 1]`, which lets it run past the field's end.
bool is_bounded_by_fetch(const SweepShape& sweep, std::size_t variable) {
  return std::ranges::any_of(sweep.fetches, [variable](const Access& fetch) {
    return std::ranges::any_of(fetch.subscripts, [&](const Subscript& subscript) {
      return subscript.variable == variable &&
             (fetch.edge != Edge::none || subscript.offset + subscript.width > 0);
    });
  });
}

/// An index expression in a store meets the edge as one in a fetch does. A bare index that runs
/// past the edge shows that two extents do not match, and is left to fail.
bool limits_instances(const SweepShape& sweep, const Access& store, const Subscript& subscript) {
  if (!subscript.variable) {
    return false;
  }
  const bool is_bare = subscript.offset == 0 && subscript.pitch == sweep.steps[*subscript.variable];
  return !is_bounded_by_fetch(sweep, *subscript.variable) || (!store.is_optional && !is_bare);
}

}  // namespace

Box window_of(const Access& access, const Box& instances, const Point& extents) {
  Box window = box_of_extents(extents);
  for (std::size_t side = 0; side < access.subscripts.size(); ++side) {
    window[side] = window_along(access.subscripts[side], instances);
  }
  return window;
}

Region reach_of(const Access& access, const Box& instances, const Point& extents) {
  if (is_empty(instances)) {
    return {};
  }
  const Box window = window_of(access, instances, extents);
  if (access.edge == Edge::none) {
    return Region(overlap(window, box_of_extents(extents)));
  }
  Boxes folded;
  add_folded(access, extents, 0, window, folded);
  return Region::of(folded);
}

Region users_of(const Access& access, const Region& positions, Box instances,
                const Point& extents) {
  if (access.edge != Edge::none) {
    // Instances that do not exist would wrap around for ever.
    instances = allowed_by(access, extents, instances);
  }
  Boxes users;
  for (const Box& box : positions.boxes()) {
    const Box inside = overlap(box, box_of_extents(extents));
    if (!is_empty(inside) && !is_empty(instances)) {
      add_users(access, inside, extents, 0, instances, users);
    }
  }
  return Region::of(users);
}

Box lying_within(const Access& access, const Box& positions, Box instances) {
  for (std::size_t side = 0; side < access.subscripts.size(); ++side) {
    const Subscript& subscript = access.subscripts[side];
    keep_starting_in(subscript, {positions[side].begin, positions[side].end - subscript.width + 1},
                     instances);
  }
  return instances;
}

Box overlapping(const Access& access, const Box& positions, Box instances) {
  for (std::size_t side = 0; side < access.subscripts.size(); ++side) {
    keep_overlapping(access.subscripts[side], positions[side], instances);
  }
  return instances;
}

Box allowed_by(const Access& fetch, const Point& extents, Box instances) {
  if (fetch.edge == Edge::none) {
    return lying_within(fetch, box_of_extents(extents), instances);
  }
  for (std::size_t side = 0; side < fetch.subscripts.size(); ++side) {
    const Subscript& subscript = fetch.subscripts[side];
    keep_starting_in({.variable = subscript.variable, .pitch = subscript.pitch}, {0, extents[side]},
                     instances);
  }
  return instances;
}

Box fixed_domain(const SweepShape& sweep) {
  Box domain;
  std::copy_n(all_instances.begin(), sweep.indices, domain.begin());
  for (const Access& fetch : sweep.fetches) {
    domain = allowed_by(fetch, fetch.array->extents, domain);
  }
  for (const Access& store : sweep.stores) {
    for (std::size_t side = 0; side < store.subscripts.size(); ++side) {
      if (limits_instances(sweep, store, store.subscripts[side])) {
        keep_overlapping(store.subscripts[side], {0, store.array->extents[side]}, domain);
      }
    }
  }
  return domain;
}

}  // namespace tagflow::detail
