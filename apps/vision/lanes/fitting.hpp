#pragma once

#include <optional>
#include <span>

#include "vision/lanes/road.hpp"

namespace tagflow::vision {

/// Of the straight lines that many marks lie on, the one nearest to the car on that side: a dashed
/// line bounds the lane, though a solid one further out has more marks.
std::optional<LaneLine> find_line(Side side, std::span<const Mark> marks, int searched_rows);

struct FollowedLine {
  LaneLine line;
  /// About how many marks lie on it.
  double support = 0;
};

/// Moves `expected` to the marks near it, as far as a line may change in so many frames. So a dash
/// moves all of its line. Returns nothing if there are too few marks.
std::optional<FollowedLine> follow_line(const LaneLine& expected, std::span<const Mark> marks,
                                        double frames);

}  // namespace tagflow::vision
