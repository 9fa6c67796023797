#pragma once

// The geometry of an access: from instances to the positions that they use, and back. `extents` are
// the generation's, and `endless` where they are not known.
//
// A padded fetch reaches what a clamped one does. So every instance uses some position, and a rank
// learns of its instances from the pieces that it gets.

#include <tagflow/graph/region.hpp>
#include <tagflow/graph/shapes.hpp>

namespace tagflow::detail {

inline constexpr Box all_instances{{{0, endless}, {0, endless}, {0, endless}, {0, endless}}};

/// The box around the positions that `instances` name, which may reach over the edges.
Box window_of(const Access& access, const Box& instances, const Point& extents);

/// The positions that the edge rule makes of that box.
Region reach_of(const Access& access, const Box& instances, const Point& extents);

/// Those of `instances` that use any of `positions`.
Region users_of(const Access& access, const Region& positions, Box instances, const Point& extents);

/// Those of `instances` whose windows lie within `positions`, or overlap them.
Box lying_within(const Access& access, const Box& positions, Box instances);
Box overlapping(const Access& access, const Box& positions, Box instances);

/// Those of `instances` that the edge rule of `fetch` lets exist.
Box allowed_by(const Access& fetch, const Point& extents, Box instances);

/// The instances that `sweep` has, as far as fixed extents decide that.
Box fixed_domain(const SweepShape& sweep);

}  // namespace tagflow::detail
