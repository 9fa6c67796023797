#pragma once

#include "sift/detection/refinement.hpp"

namespace tagflow::sift {

/// Gives each point the direction in which most gradients around it go, and repeats it for each
/// other direction that has at least 80% of that support.
PointSet<OctavePoint> orient(PointSet<OctavePoint> set);

}  // namespace tagflow::sift
