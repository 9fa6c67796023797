#include "sift/detection/octave.hpp"

#include <algorithm>
#include <utility>

#include "sift/detection/filters.hpp"
#include "sift/detection/scales.hpp"

namespace tagflow::sift {
namespace {

/// The radius of the blur that makes the last layer.
constexpr int widest_blur = 13;

/// An octave is halved in pieces that fit the cache.
constexpr int halved_piece_side = 192;

const Gaussian& blur_to_first_layer() {
  static const Gaussian gaussian(doubled_picture_sigma, sigma_at(0));
  return gaussian;
}

Plane enlarged_picture(const Octave& first, const Rectangle& area) {
  Plane enlarged = plane_for(area, first.bounds);
  enlarge(first.source, area.within(first.bounds), enlarged);
  enlarged.mirror_around(first.bounds);
  return enlarged;
}

Plane halve(const Octave& octave, const Rectangle& bounds) {
  const bool is_first = octave.number == 0;
  const Gaussian gaussian(is_first ? doubled_picture_sigma : sigma_at(0), 2 * sigma_at(0));
  Plane halved(bounds.grown(widest_blur));
  for (const Rectangle& piece : cut_up(bounds, halved_piece_side)) {
    const Rectangle read = piece.scaled(2).grown(gaussian.radius());
    blur_and_halve(is_first ? enlarged_picture(octave, read) : octave.source, gaussian, piece,
                   halved);
  }
  halved.mirror_around(bounds);
  return halved;
}

}  // namespace

Octave picture_of(const media::Frame& frame) {
  const media::Frame grey = to_grey(frame);
  const media::PlaneView luma = grey.plane(0);
  const Rectangle bounds{0, 0, luma.width(), luma.height()};
  Plane picture(bounds.grown(1));
  for (int y = 0; y < luma.height(); ++y) {
    std::ranges::copy(luma.row(y), picture.edit(0, y));
  }
  picture.extend_around(bounds);
  return {.number = Octave::picture, .bounds = bounds, .source = std::move(picture)};
}

std::optional<Octave> octave_after(const Octave& octave) {
  const bool is_picture = octave.number == Octave::picture;
  const Rectangle bounds = is_picture
                               ? octave.bounds.scaled(2)
                               : Rectangle{0, 0, octave.bounds.right / 2, octave.bounds.bottom / 2};
  if (std::min(bounds.width(), bounds.height()) <= 2 * keypoint_border) {
    return std::nullopt;
  }
  return Octave{.number = octave.number + 1,
                .bounds = bounds,
                .source = is_picture ? octave.source : halve(octave, bounds)};
}

Plane plane_for(const Rectangle& area, const Rectangle& bounds) {
  return Plane(area.within(bounds.grown(widest_blur)));
}

Plane first_layer(const Octave& octave, const Rectangle& area) {
  if (octave.number > 0) {
    return octave.source;
  }
  const Gaussian& gaussian = blur_to_first_layer();
  Plane layer = plane_for(area, octave.bounds);
  blur(enlarged_picture(octave, area.grown(gaussian.radius())), gaussian,
       area.within(octave.bounds), layer);
  layer.mirror_around(octave.bounds);
  return layer;
}

Rectangle source_of_first_layer(const Octave& octave, const Rectangle& area) {
  if (octave.number > 0) {
    return area.within(octave.bounds.grown(widest_blur));
  }
  return source_of_enlarged(area.grown(blur_to_first_layer().radius()).within(octave.bounds));
}

}  // namespace tagflow::sift
