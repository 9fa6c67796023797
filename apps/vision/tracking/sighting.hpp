#pragma once

#include <tagflow/media/frame.hpp>

#include <array>
#include <cstddef>
#include <vector>

#include "vision/regions/region.hpp"

namespace tagflow::vision {

/// A region in which a frame differs from the background, and the rows of both around it.
struct Candidate {
  Region region;
  /// Where those rows begin.
  int top = 0;
  media::Frame frame;
  media::Frame background;
  /// White where they differ.
  media::Frame mask;

  std::size_t byte_size() const noexcept { return (2 * frame.byte_size()) + mask.byte_size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(region, top, frame, background, mask);
  }
};

/// The regions of at least `least_area` pixels in which Y, Cb and Cr together differ by more than
/// `threshold`. Specks and thin lines are left out, and gaps are closed.
std::vector<Candidate> find_candidates(const media::Frame& frame, const media::Frame& background,
                                       int threshold, double least_area);

/// Mean Y, Cb and Cr.
using Colour = std::array<double, 3>;

struct Sighting {
  Region region;
  Colour colour{};
  /// Its outline shows in the background and not in the frame: something has left from there.
  bool is_ghost = false;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(region, colour, is_ghost);
  }
};

Sighting examine(const Candidate& candidate);

}  // namespace tagflow::vision
