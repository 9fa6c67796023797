#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "vision/regions/label_sets.hpp"

namespace tagflow::vision {

/// Pixels of one row, from `left` up to, but without, `right`.
struct PixelRun {
  int left = 0;
  int right = 0;
  Label label = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(left, right, label);
  }
};

using PixelRuns = std::vector<PixelRun>;

/// Replaces `runs` by those of the pixels that are brighter than `level`, from left to right.
void find_runs(std::span<const std::uint8_t> row, std::uint8_t level, PixelRuns& runs);

}  // namespace tagflow::vision
