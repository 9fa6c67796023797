#include <doctest/doctest.h>
#include <opencv2/core.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <random>
#include <tuple>
#include <variant>
#include <vector>

#include "sift/detection/description.hpp"
#include "sift/detection/orientation.hpp"
#include "sift/detection/pyramid.hpp"
#include "sift/detectors.hpp"
#include "support/instruction_sets.hpp"

using namespace tagflow;
using namespace tagflow::sift;
using namespace tagflow::testing;

namespace {

/// Does what the graph does. Each tile has only what it would take to another rank.
Features solve(const PyramidPart& part) {
  std::vector<Features> results;
  if (is_tile(part)) {
    Tile tile = std::get<Tile>(part);
    tile.octave.source = tile.octave.source.cropped(tile.reach());
    const PointSet<OctavePoint> set = orient(refine(find_extrema(blur_tile(tile), {}), {}));
    std::ranges::transform(group_points(set, 3), std::back_inserter(results), describe);
  } else {
    std::ranges::transform(divide_octaves(part), std::back_inserter(results), solve);
  }
  return join_features(results);
}

Features detect_in_tiles(const media::Frame& frame, int tile_side) {
  return keep_strongest(solve(whole_pyramid(frame, tile_side)), 0);
}

/// A bright Gaussian spot on a slope that rises towards `uphill`.
cv::Mat spot_on_slope(cv::Point2d centre, double sigma, double uphill) {
  cv::Mat picture(120, 140, CV_8U);
  picture.forEach<std::uint8_t>([&](std::uint8_t& level, const int* position) {
    const cv::Point2d away = cv::Point2d(position[1], position[0]) - centre;
    const double slope = away.dot({std::cos(uphill), std::sin(uphill)});
    const double spot = std::exp(-away.dot(away) / (2 * sigma * sigma));
    level = cv::saturate_cast<std::uint8_t>(100 + (1.5 * slope) + (100 * spot));
  });
  return picture;
}

}  // namespace

TEST_CASE("a spot gives a keypoint at its place and size, which points up the slope under it") {
  for (const double sigma : {2.0, 3.7, 6.0}) {
    CAPTURE(sigma);
    const double uphill = sigma * 0.9;
    const Features features = our_features(spot_on_slope({66.3, 58.8}, sigma, uphill));
    REQUIRE_FALSE(features.empty());
    const Keypoint& found = features.front().keypoint;
    // OpenCV's positions are a quarter of a pixel too large, from the way that it doubles.
    CHECK(std::hypot(found.x - 66.55, found.y - 59.05) < 0.1);
    // A difference of Gaussians is named after the narrower of the two.
    CHECK(found.sigma == doctest::Approx(sigma / std::exp2(1.0 / 6)).epsilon(0.04));
    CHECK(std::abs(found.orientation - uphill) < 0.25);
  }
}

TEST_CASE("any tiles and any instruction set give the same bytes") {
  std::mt19937 random(11);
  const auto between = [&random](int least, int most) {
    return std::uniform_int_distribution(least, most)(random);
  };
  for (int round = 1; round <= 6; ++round) {
    const cv::Mat picture = random_texture(between(40, 200), between(40, 200), round);
    const Features expected = detect_in_tiles(frame_of(picture), 100'000);
    REQUIRE(expected.size() > 20);
    CHECK(our_features(picture) == expected);
    on_every_target([&] {
      const int tile_side = between(40, 130);
      CAPTURE(tile_side);
      CHECK(detect_in_tiles(frame_of(picture), tile_side) == expected);
    });
  }
}

TEST_CASE("small and thin pictures give about as many features as with OpenCV") {
  std::size_t ours = 0;
  std::size_t theirs = 0;
  for (const int across : {1, 2, 5, 6, 7, 8, 11, 12, 13, 22, 23}) {
    for (const int along : {1, 6, 8, 11, 17, 500}) {
      for (const cv::Mat& picture :
           {random_texture(across, along, 3), random_texture(along, across, 3)}) {
        ours += detect_in_tiles(frame_of(picture), 64).size();
        theirs += opencv_features(picture).size();
      }
    }
  }
  CHECK(theirs > 500);
  CHECK(static_cast<double>(ours) == doctest::Approx(static_cast<double>(theirs)).epsilon(0.01));
}

TEST_CASE("a flat picture has no features, even with no threshold") {
  for (const int level : {0, 77, 255}) {
    CHECK(our_features(cv::Mat(90, 130, CV_8U, cv::Scalar(level)), {.contrast_threshold = 0})
              .empty());
  }
}

TEST_CASE("limited range gives the features of the same picture at full range") {
  cv::Mat limited;
  cv::Mat full;
  random_texture(90, 70, 4).convertTo(limited, CV_8U, 219.0 / 255, 16);
  limited.convertTo(full, CV_8U, 255.0 / 219, -16 * 255.0 / 219);
  media::Frame frame({.width = 90, .height = 70, .range = media::ColourRange::limited});
  for (int y = 0; y < limited.rows; ++y) {
    std::copy_n(limited.ptr(y), limited.cols, frame.edit_plane(0).row(y).begin());
  }
  CHECK(detect_in_tiles(frame, 100) == our_features(full));
}

TEST_CASE("a cap keeps the strongest, and of equally strong ones the first by y and then x") {
  cv::Mat picture;
  cv::repeat(random_texture(32, 32, 5), 6, 6, picture);
  const Features all = our_features(picture);
  const auto rank_of = [](const Feature& feature) {
    const Keypoint& point = feature.keypoint;
    return std::tuple(-point.strength, point.y, point.x, point.sigma, point.orientation);
  };
  CHECK(std::ranges::is_sorted(all, {}, rank_of));
  const auto tie = std::ranges::adjacent_find(all, [](const Feature& one, const Feature& next) {
    return one.keypoint.strength == next.keypoint.strength && one.keypoint.x != next.keypoint.x;
  });
  REQUIRE(tie != all.end());
  const Features up_to_tie(all.begin(), tie + 1);
  CHECK(our_features(picture, {.max_features = up_to_tie.size()}) == up_to_tie);
  CHECK(our_features(picture, {.max_features = all.size() + 1}) == all);
}

TEST_CASE("no descriptor reaches further than its buffers allow") {
  CHECK(descriptor_radius(sigma_at(searched_layers + 0.5)) == largest_descriptor_radius);
}
