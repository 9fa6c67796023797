#pragma once

#include <tagflow/media/frame.hpp>

#include <array>
#include <cstdint>
#include <vector>

#include "vision/operators/points.hpp"

namespace tagflow::vision {

/// How many pixels have each grey level.
using Histogram = std::array<std::uint64_t, 256>;

Histogram histogram_of(const media::Frame& grey);
Histogram add_histograms(const std::vector<Histogram>& parts);

/// Otsu's threshold: the lowest level above which a cut leaves the most variance between the two
/// classes. It is 0 for a flat picture.
std::uint8_t otsu_threshold(const Histogram& histogram);

/// Spreads the levels by their rank, with the darkest at 0. It leaves a flat picture as it is.
LevelTable equalising_table(const Histogram& histogram);

}  // namespace tagflow::vision
