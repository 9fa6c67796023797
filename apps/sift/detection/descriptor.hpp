#pragma once

#include "sift/detection/feature.hpp"
#include "sift/detection/refinement.hpp"

namespace tagflow::sift {

/// Sums the gradients around a point by cell and direction, in a square that is turned and scaled
/// with it. The order and the scale of the values are OpenCV's.
Descriptor descriptor_of(const BlurredTile& blurred, const OctavePoint& point);

}  // namespace tagflow::sift
