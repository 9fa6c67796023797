#pragma once

#include <tagflow/graph/buffer.hpp>

#include <cstddef>
#include <span>
#include <string>

#include "sift/detection/feature.hpp"
#include "sift/matching/homography.hpp"

// The text that the program writes. Every number reads back exactly.

namespace tagflow::sift {

/// In COLMAP's import format.
Buffer features_as_text(const Features& features);

std::string matches_as_text(std::span<const Match> matches);
std::string homography_as_text(const Homography& homography);

/// "1 feature", "2 features".
std::string counted(std::size_t count, const char* noun);

}  // namespace tagflow::sift
