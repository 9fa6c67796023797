#pragma once

#include <array>
#include <optional>
#include <span>

#include "sift/matching/match.hpp"

namespace tagflow::sift {

/// Maps one view of a plane to another. The matrix takes (x, y, 1) to a multiple of (x', y', 1).
struct Homography {
  /// Row after row. The last one is 1.
  std::array<double, 9> matrix{1, 0, 0, 0, 1, 0, 0, 0, 1};

  Point operator()(Point point) const noexcept;

  bool operator==(const Homography& other) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(matrix);
  }
};

/// The one that fits best by linear least squares. Returns nothing if the matches leave it open:
/// it takes four with no three on a line.
std::optional<Homography> fit_homography(std::span<const Match> matches);

}  // namespace tagflow::sift
