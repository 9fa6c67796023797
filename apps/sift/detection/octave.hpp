#pragma once

#include <tagflow/media/frame.hpp>

#include <optional>

#include "sift/detection/plane.hpp"

namespace tagflow::sift {

/// What the layers of one octave are made from. Each octave has half the width and height of the
/// one before, and the first has twice the picture's.
struct Octave {
  /// Stands for the picture itself, which comes before the first octave.
  static constexpr int picture = -1;

  int number = picture;
  Rectangle bounds;
  /// The first layer. For the first octave that would be large, so it is the picture, and each tile
  /// enlarges its own part.
  Plane source;

  /// An octave's pixel, in the picture's.
  float pixel_size() const noexcept { return static_cast<float>(1 << number) / 2; }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(number, bounds, source);
  }
};

/// A frame's luma, at full range.
Octave picture_of(const media::Frame& frame);

/// Returns nothing if the next octave would be too small for a keypoint.
///
/// It is not cut from this octave's last searched layer, but blurred to the same sigma in one step.
/// So it need not wait for this octave's tiles.
std::optional<Octave> octave_after(const Octave& octave);

/// A plane for the pixels of `area`, without those further outside `bounds` than any blur reads.
Plane plane_for(const Rectangle& area, const Rectangle& bounds);

/// The first layer of `octave`, in `area` at least.
Plane first_layer(const Octave& octave, const Rectangle& area);

/// What `first_layer` reads of the octave's source.
Rectangle source_of_first_layer(const Octave& octave, const Rectangle& area);

}  // namespace tagflow::sift
