#include "sift/files/drawing.hpp"

#include <algorithm>
#include <utility>

#include "sift/matching/ransac.hpp"
#include "sketch/canvas.hpp"

namespace tagflow::sift {

media::Frame draw_features(const media::Frame& frame, const Features& features) {
  sketch::Canvas canvas(to_grey(frame));
  for (const Feature& feature : features) {
    const Keypoint& point = feature.keypoint;
    canvas.wheel({point.x, point.y}, 2 * point.sigma, point.orientation, sketch::yellow);
  }
  return std::move(canvas).finished();
}

media::Frame draw_matches(const media::Frame& first, const media::Frame& second,
                          std::span<const Match> matches,
                          const std::optional<Homography>& homography) {
  const int seam = first.format().width;
  sketch::Canvas canvas({.width = seam + second.format().width,
                         .height = std::max(first.format().height, second.format().height),
                         .range = media::ColourRange::full,
                         .pixel_aspect = first.format().pixel_aspect});
  canvas.paste(to_grey(first), 0);
  canvas.paste(to_grey(second), seam);
  // The green lines go on top.
  for (const bool are_agreeing : {false, true}) {
    for (const Match& match : matches) {
      if ((homography && agrees(*homography, match)) == are_agreeing) {
        canvas.line(match.from, {seam + match.to.x, match.to.y},
                    are_agreeing ? sketch::green : sketch::red);
      }
    }
  }
  return std::move(canvas).finished();
}

}  // namespace tagflow::sift
