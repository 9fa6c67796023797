#pragma once

#include <tagflow/media/frame.hpp>

// Operators on the square around each pixel of a grey frame. They compute in integers, so every
// instruction set gives the same bytes.

namespace tagflow::vision {

// These see the picture mirrored beyond its edges.

/// Three sigmas, or about that.
int gaussian_radius(double sigma);

/// With weights in 256ths, and rounded once. `sigma` is at most 30.
media::Frame gaussian_blur(const media::Frame& grey, double sigma);

/// The sizes of the two 3x3 derivatives, added, up to 255.
media::Frame sobel(const media::Frame& grey);

/// Five times a pixel, less its four neighbours.
media::Frame sharpen(const media::Frame& grey);

// These see the edges repeated.

/// `radius` is at most 7.
media::Frame median(const media::Frame& grey, int radius);
media::Frame erode(const media::Frame& grey, int radius);
media::Frame dilate(const media::Frame& grey, int radius);

}  // namespace tagflow::vision
