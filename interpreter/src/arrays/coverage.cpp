#include "arrays/coverage.hpp"

#include <tagflow/graph/reach.hpp>

namespace tagflow::detail {
namespace {

/// Padding otherwise waits for the nearest element, by which a rank learns of the generation.
Region waiting_for(const FetchPlan& fetch, const Region& missing, const Box& instances,
                   const Point& extents) {
  if (!fetch.starts_from_padding) {
    return users_of(*fetch.access, missing, instances, extents);
  }
  Access inside = *fetch.access;
  inside.edge = Edge::none;
  return users_of(inside, missing, instances, extents);
}

}  // namespace

Point extents_for(const Access& fetch, const Presence& presence) {
  Point extents = fetch.array->extents;
  if (!grows(*fetch.array)) {
    return extents;
  }
  const Region& present = presence.at_depth(fetch.subscripts.size());
  const Box bounds = present.bounds();
  for (std::size_t side = 0; side < fetch.subscripts.size(); ++side) {
    if (extents[side] == endless) {
      extents[side] = present.empty() ? 0 : bounds[side].end;
    }
  }
  return extents;
}

Region slices_begun(const Access& fetch, const Presence& presence) {
  const Box whole = box_of_extents(fetch.array->extents);
  const std::size_t depth = fetch.subscripts.size();
  if (depth == 0) {
    return Region(whole);
  }
  Boxes slices;
  for (const Box& box : presence.at_depth(depth).boxes()) {
    std::copy_n(box.begin(), depth, slices.emplace_back(whole).begin());
  }
  return Region::of(slices);
}

Region missing_for(const FetchPlan& fetch, const Presence& here, const Measure* measure) {
  const Access& access = *fetch.access;
  const std::size_t depth = access.subscripts.size();
  Region missing = Region(box_of_extents(extents_for(access, measure))) - here.at_depth(depth);
  if (measure != nullptr && !missing.empty() && (fetch.reads_holes || fetch.reads_voids)) {
    const Region holes =
        slices_begun(access, measure->presence) - measure->presence.at_depth(depth);
    missing -= fetch.reads_holes ? holes : holes & measure->voids;
  }
  return missing;
}

Region met_by(const FetchPlan& fetch, const Presence& here, const Measure* measure,
              const Box& instances) {
  if (fetch.needs_extents && measure == nullptr) {
    return {};
  }
  const Point extents = extents_for(*fetch.access, measure);
  const Box existing = allowed_by(*fetch.access, extents, instances);
  const Region missing = missing_for(fetch, here, measure);
  Region met(existing);
  if (!missing.empty()) {
    met -= waiting_for(fetch, missing, existing, extents);
  }
  return met;
}

bool waits_for_measure(const FetchPlan& fetch, const Presence& presence) {
  const Access& access = *fetch.access;
  return fetch.needs_extents ||
         ((fetch.reads_holes || fetch.reads_voids) &&
          slices_begun(access, presence) != presence.at_depth(access.subscripts.size()));
}

}  // namespace tagflow::detail
