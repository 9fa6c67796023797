#include "vision/operators/operator.hpp"

#include "vision/operators/histogram.hpp"
#include "vision/operators/neighbourhoods.hpp"
#include "vision/operators/points.hpp"

namespace tagflow::vision {

int Operator::radius() const {
  switch (kind) {
    case Kind::gauss:
      return gaussian_radius(argument);
    case Kind::median:
    case Kind::erode:
    case Kind::dilate:
      return static_cast<int>(argument) / 2;
    case Kind::sobel:
    case Kind::sharpen:
      return 1;
    default:
      return 0;
  }
}

media::Frame Operator::operator()(const media::Frame& grey) const {
  switch (kind) {
    case Kind::gamma:
      return look_up(grey, gamma_table(argument));
    case Kind::invert:
      return invert(grey);
    case Kind::threshold:
      return threshold(grey, static_cast<std::uint8_t>(argument));
    case Kind::gauss:
      return gaussian_blur(grey, argument);
    case Kind::median:
      return median(grey, radius());
    case Kind::sobel:
      return sobel(grey);
    case Kind::sharpen:
      return sharpen(grey);
    case Kind::erode:
      return erode(grey, radius());
    case Kind::dilate:
      return dilate(grey, radius());
    case Kind::equalise:
      return look_up(grey, equalising_table(histogram_of(grey)));
  }
  return grey;
}

}  // namespace tagflow::vision
