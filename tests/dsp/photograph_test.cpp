// How well the predictor does on real pictures.

#include <doctest/doctest.h>
#include <tagflow/media/picture.hpp>

#include <array>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

#include "dsp/graphs/graphs.hpp"
#include "dsp/streams.hpp"
#include "support/test_data.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using dsp::Direction;

namespace {

using Bytes = std::vector<std::uint8_t>;

Bytes raster_of(const media::Frame& picture) {
  Bytes pixels;
  for (int y = 0; y < picture.format().height; ++y) {
    const auto row = picture.plane(0).row(y);
    pixels.insert(pixels.end(), row.begin(), row.end());
  }
  return pixels;
}

/// In bits a byte.
double entropy_of(const Bytes& bytes) {
  std::array<double, 256> shares{};
  for (const std::uint8_t byte : bytes) {
    shares[byte] += 1 / static_cast<double>(bytes.size());
  }
  double entropy = 0;
  for (const double share : shares) {
    entropy -= share > 0 ? share * std::log2(share) : 0;
  }
  return entropy;
}

}  // namespace

PUBLIC_DATA_CASE("the predictor beats the pixel to the west on photographs, and restores them") {
  for (const std::string name : {"box.png", "box_in_scene.png", "coins.png", "graf/img1.png",
                                 "page.png", "road_yellow_curve.jpg"}) {
    CAPTURE(name);
    const media::Frame picture = media::to_grey(media::read_picture(test_data() / "images" / name));
    const int width = picture.format().width;
    const Bytes pixels = raster_of(picture);
    Bytes steps(pixels.size());
    std::adjacent_difference(pixels.begin(), pixels.end(), steps.begin());

    const Bytes residuals = outputs_of(dsp::predictor(width, Direction::forward), pixels);
    CHECK(entropy_of(residuals) < entropy_of(steps) - 0.25);
    CHECK(outputs_of(dsp::predictor(width, Direction::inverse), residuals) == pixels);
  }
}
