#include "sift/files/drawing.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <functional>
#include <numbers>
#include <utility>

#include "sift/detection/grey_levels.hpp"
#include "sift/matching/ransac.hpp"

namespace tagflow::sift {
namespace {

/// Y, Cb and Cr.
using Ink = std::array<std::uint8_t, 3>;

constexpr Ink black{0, 128, 128};
constexpr Ink green{150, 44, 21};
constexpr Ink red{76, 85, 255};
constexpr Ink yellow{226, 1, 149};

/// Starts black. What is drawn outside it is left out.
class Canvas {
 public:
  explicit Canvas(media::VideoFormat format) {
    format.layout = media::ChromaLayout::yuv444;
    format.range = media::ColourRange::full;
    format.matrix = media::ColourMatrix::bt601;
    frame_ = media::Frame(format);
    for (int plane = 0; const std::uint8_t sample : black) {
      frame_.edit_plane(plane++).fill(sample);
    }
  }

  void paste_grey(const media::Frame& picture, int left) {
    const GreyLevels<std::uint8_t> level_of(picture.format().range);
    for (int y = 0; y < picture.format().height; ++y) {
      std::ranges::transform(picture.plane(0).row(y), &frame_.edit_plane(0)(left, y),
                             std::cref(level_of));
    }
  }

  void line(Point from, Point to, Ink ink) {
    const double longer = std::max(std::abs(to.x - from.x), std::abs(to.y - from.y));
    const int steps = 1 + static_cast<int>(longer);
    for (int step = 0; step <= steps; ++step) {
      const double way = static_cast<double>(step) / steps;
      dot({std::lerp(from.x, to.x, way), std::lerp(from.y, to.y, way)}, ink);
    }
  }

  /// With a spoke at `angle`.
  void wheel(Point centre, double radius, double angle, Ink ink) {
    const auto on_rim = [&](double at) {
      return Point{centre.x + (radius * std::cos(at)), centre.y + (radius * std::sin(at))};
    };
    const int steps = 1 + static_cast<int>(2 * std::numbers::pi * radius);
    for (int step = 0; step < steps; ++step) {
      dot(on_rim(2 * std::numbers::pi * step / steps), ink);
    }
    line(centre, on_rim(angle), ink);
  }

  media::Frame finished() && { return std::move(frame_); }

 private:
  void dot(Point point, Ink ink) {
    const auto x = static_cast<int>(std::lround(point.x));
    const auto y = static_cast<int>(std::lround(point.y));
    if (x < 0 || y < 0 || x >= frame_.format().width || y >= frame_.format().height) {
      return;
    }
    for (int plane = 0; const std::uint8_t sample : ink) {
      frame_.edit_plane(plane++)(x, y) = sample;
    }
  }

  media::Frame frame_;
};

}  // namespace

media::Frame draw_features(const media::Frame& frame, const Features& features) {
  Canvas canvas(frame.format());
  canvas.paste_grey(frame, 0);
  for (const Feature& feature : features) {
    const Keypoint& point = feature.keypoint;
    canvas.wheel({point.x, point.y}, 2 * point.sigma, point.orientation, yellow);
  }
  return std::move(canvas).finished();
}

media::Frame draw_matches(const media::Frame& first, const media::Frame& second,
                          std::span<const Match> matches,
                          const std::optional<Homography>& homography) {
  const int seam = first.format().width;
  Canvas canvas({.width = seam + second.format().width,
                 .height = std::max(first.format().height, second.format().height)});
  canvas.paste_grey(first, 0);
  canvas.paste_grey(second, seam);
  // The green lines go on top.
  for (const bool are_agreeing : {false, true}) {
    for (const Match& match : matches) {
      if ((homography && agrees(*homography, match)) == are_agreeing) {
        canvas.line(match.from, {seam + match.to.x, match.to.y}, are_agreeing ? green : red);
      }
    }
  }
  return std::move(canvas).finished();
}

}  // namespace tagflow::sift
