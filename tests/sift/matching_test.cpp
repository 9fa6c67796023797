#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <optional>
#include <random>
#include <vector>

#include "sift/detectors.hpp"
#include "sift/matching/ransac.hpp"
#include "support/instruction_sets.hpp"

using namespace tagflow::sift;
using namespace tagflow::testing;

namespace {

/// Each is one of a few random descriptors, with more or less noise, and its place is its number.
Features random_features(std::size_t count, std::mt19937& random) {
  Features features(count);
  for (float number = 0; Feature & feature : features) {
    feature.keypoint.x = number++;
    std::mt19937 family(random() % 100);
    const auto noise = 1 + (random() % 256);
    std::ranges::generate(feature.descriptor, [&] {
      return static_cast<std::uint8_t>(std::min(255UL, (family() % 256) + (random() % noise)));
    });
  }
  return features;
}

const Homography slanted{{0.9, -0.3, 200, 0.35, 1.1, -70, 0.0003, -0.00002, 1}};

/// So many matches that follow `slanted` to within a pixel, and then so many that are random.
std::vector<Match> noisy_matches(int right, int wrong, std::mt19937& random) {
  std::uniform_real_distribution<double> anywhere(0, 800);
  std::uniform_real_distribution<double> jitter(-0.7, 0.7);
  std::vector<Match> matches;
  for (int number = 0; number < right + wrong; ++number) {
    const Point from{anywhere(random), anywhere(random)};
    const Point to = number < right ? slanted(from) : Point{anywhere(random), anywhere(random)};
    matches.push_back({from, {to.x + jitter(random), to.y + jitter(random)}});
  }
  return matches;
}

double worst_error(const std::optional<Homography>& found) {
  double worst = 0;
  for (const Point point : {Point{100, 100}, Point{700, 100}, Point{100, 700}, Point{700, 700}}) {
    const Point mapped = found.value_or(Homography())(point);
    worst = std::max(worst, std::hypot(mapped.x - slanted(point).x, mapped.y - slanted(point).y));
  }
  return worst;
}

}  // namespace

TEST_CASE("every instruction set finds the matches that OpenCV's brute force does") {
  std::mt19937 random(3);
  const Features first = random_features(600, random);
  for (const std::size_t count : {2U, 63U, 64U, 65U, 300U}) {
    CAPTURE(count);
    const Features second = random_features(count, random);
    const std::vector<Match> expected = opencv_matches(first, second);
    CHECK(expected.size() > 5);
    CHECK(expected.size() < first.size());
    on_every_target([&] { CHECK(our_matches(first, second) == expected); });
  }
}

TEST_CASE("a match needs a second candidate that is further away") {
  std::mt19937 random(4);
  const Features two = random_features(2, random);
  CHECK(our_matches(two, two).size() == 2);
  CHECK(our_matches({}, two).empty());
  CHECK(our_matches(two, {}).empty());
  CHECK(our_matches(two, {two[0]}).empty());
  CHECK(our_matches(two, {two[0], two[0]}, 1).empty());
}

TEST_CASE("four matches give their homography exactly, unless three lie on a line") {
  const auto matches_at = [](const std::vector<Point>& points) {
    std::vector<Match> matches;
    std::ranges::transform(points, std::back_inserter(matches),
                           [](Point point) { return Match{point, slanted(point)}; });
    return matches;
  };
  CHECK(worst_error(fit_homography(matches_at({{0, 0}, {500, 20}, {40, 600}, {450, 500}}))) < 1e-6);
  CHECK_FALSE(fit_homography(matches_at({{0, 0}, {100, 100}, {300, 300}, {450, 20}})));
  CHECK_FALSE(fit_homography(matches_at({{5, 5}, {5, 5}, {5, 5}, {5, 5}})));
  CHECK_FALSE(fit_homography({}));
}

TEST_CASE("RANSAC finds a homography among mostly wrong matches, the same for the same seed") {
  std::mt19937 random(5);
  for (const int wrong : {0, 100, 500}) {
    CAPTURE(wrong);
    const std::vector<Match> matches = noisy_matches(100, wrong, random);
    for (const std::uint64_t seed : {0U, 1U, 2U}) {
      CHECK(worst_error(find_homography(matches, seed)) < 0.6);
      CHECK(find_homography(matches, seed) == find_homography(matches, seed));
    }
  }
}

TEST_CASE("RANSAC finds none in random matches, or in many that lead to a few points") {
  std::mt19937 random(6);
  CHECK_FALSE(find_homography({}, 0));
  CHECK_FALSE(find_homography(noisy_matches(4, 0, random), 0));
  std::vector<Match> matches = noisy_matches(0, 200, random);
  CHECK_FALSE(find_homography(matches, 0));
  for (std::size_t i = 0; i < matches.size(); ++i) {
    matches[i].to = {static_cast<double>(i % 2), static_cast<double>(i % 3)};
  }
  CHECK_FALSE(find_homography(matches, 0));
}
