#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "sift/matching/homography.hpp"

namespace tagflow::sift {

/// Whether `homography` takes the match's first point to within 3 pixels of its second.
bool agrees(const Homography& homography, const Match& match);

/// Fits homographies to random sets of four matches, and polishes the one that most others agree
/// with. Returns nothing if so few do that it could be chance. The seed decides every choice.
std::optional<Homography> find_homography(std::vector<Match> matches, std::uint64_t seed);

}  // namespace tagflow::sift
