#pragma once

#include <vector>

#include "sift/detection/plane.hpp"

// Each filter fills the `area` of `target`, which must be at least 4 rows high, and may spoil what
// lies left and right of that up to the next aligned column.

namespace tagflow::sift {

/// One half of a Gaussian, cut off at four sigmas.
class Gaussian {
 public:
  /// The Gaussian that takes a picture's blur from one sigma to a larger one.
  Gaussian(double from_sigma, double to_sigma);

  int radius() const noexcept { return static_cast<int>(weights_.size()) - 1; }

  /// By distance from the centre.
  const float* weights() const noexcept { return weights_.data(); }

 private:
  std::vector<float> weights_;
};

/// `source` must hold the area and the Gaussian's radius around it.
void blur(const Plane& source, const Gaussian& gaussian, const Rectangle& area, Plane& target);

/// Gives the even rows and columns of what `blur` would. It spoils nothing.
void blur_and_halve(const Plane& source, const Gaussian& gaussian, const Rectangle& area,
                    Plane& target);

/// Makes four pixels of each, by bilinear interpolation. It may spoil one more vector on the right.
void enlarge(const Plane& source, const Rectangle& area, Plane& target);

/// What `enlarge` reads for `area`.
Rectangle source_of_enlarged(const Rectangle& area);

}  // namespace tagflow::sift
