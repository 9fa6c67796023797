#include <doctest/doctest.h>
#include <fmt/core.h>
#include <opencv2/calib3d.hpp>
#include <opencv2/imgproc.hpp>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <numbers>
#include <numeric>
#include <string>
#include <vector>

#include "sift/detectors.hpp"
#include "sift/matching/ransac.hpp"
#include "support/instruction_sets.hpp"
#include "support/test_data.hpp"

using namespace tagflow::sift;
using namespace tagflow::testing;

namespace {

bool lies_near(const Feature& feature, const Feature& other) {
  const Keypoint& one = feature.keypoint;
  const Keypoint& two = other.keypoint;
  return std::abs(one.x - two.x) <= 1.5 && std::hypot(one.x - two.x, one.y - two.y) <= 1.5 &&
         std::abs(two.sigma - one.sigma) <= 0.2 * one.sigma;
}

/// Nearly equal in every number, so that either could stand for the other.
bool is_twin(const Feature& feature, const Feature& other) {
  const Keypoint& one = feature.keypoint;
  const Keypoint& two = other.keypoint;
  return lies_near(feature, other) && std::hypot(one.x - two.x, one.y - two.y) < 0.05 &&
         std::abs(two.sigma - one.sigma) < 0.01 * one.sigma &&
         std::abs(two.strength - one.strength) < 0.01 * one.strength &&
         std::abs(std::remainder(one.orientation - two.orientation, 2 * std::numbers::pi)) < 0.01 &&
         cv::norm(feature.descriptor, other.descriptor) < 8;
}

/// The share of `features` that have such a partner in `pool`.
double share_with_partner(const Features& features, const Features& pool, auto are_partners) {
  const auto has_partner = [&](const Feature& feature) {
    return std::ranges::any_of(pool,
                               [&](const Feature& other) { return are_partners(feature, other); });
  };
  return static_cast<double>(std::ranges::count_if(features, has_partner)) /
         static_cast<double>(features.size());
}

double least_shared(const Features& ours, const Features& theirs, auto are_partners) {
  return std::min(share_with_partner(ours, theirs, are_partners),
                  share_with_partner(theirs, ours, are_partners));
}

double error_of(const cv::Matx33d& truth, const Match& match) {
  const cv::Vec3d mapped = truth * cv::Vec3d(match.from.x, match.from.y, 1);
  return std::hypot((mapped[0] / mapped[2]) - match.to.x, (mapped[1] / mapped[2]) - match.to.y);
}

struct Score {
  Score(const std::vector<Match>& matches, const cv::Matx33d& truth)
      : correct(static_cast<double>(std::ranges::count_if(
            matches, [&truth](const Match& match) { return error_of(truth, match) <= 3; }))),
        precision(correct / static_cast<double>(matches.size())) {}

  double correct;
  double precision;
};

/// Our homography must put the truly matched points where the true one does.
void check_homography(const std::vector<Match>& matches, const cv::Matx33d& truth) {
  const Homography ours = find_homography(matches, 0).value_or(Homography());
  double total_error = 0;
  for (const Match& match : matches) {
    total_error +=
        error_of(truth, match) <= 3 ? error_of(truth, {match.from, ours(match.from)}) : 0;
  }
  CHECK(total_error / Score(matches, truth).correct < 1);
}

void check_pair(const std::string& name, const cv::Mat& first, const cv::Mat& second,
                const cv::Matx33d& truth) {
  INFO(name);
  const Features their_first = opencv_features(first);
  const Features their_second = opencv_features(second);
  const Score theirs(opencv_matches(their_first, their_second), truth);
  REQUIRE(theirs.correct >= 30);
  std::string figures;
  on_every_target([&] {
    const Features our_first = our_features(first);
    const Features our_second = our_features(second);
    const double shared = std::min(least_shared(our_first, their_first, lies_near),
                                   least_shared(our_second, their_second, lies_near));
    const std::vector<Match> matches = our_matches(our_first, our_second);
    const Score ours(matches, truth);
    CHECK(shared >= 0.9);
    CHECK(ours.correct >= 0.97 * theirs.correct);
    CHECK(std::abs(ours.precision - theirs.precision) <= 0.02);
    check_homography(matches, truth);
    figures = fmt::format(
        "{:.1f}% of keypoints shared; correct {} and {}; precision {:.1f}% and {:.1f}%",
        100 * shared, ours.correct, theirs.correct, 100 * ours.precision, 100 * theirs.precision);
  });
  MESSAGE(figures);
}

void check_turned(const std::string& name, const cv::Mat& picture, double degrees, double scale) {
  cv::Matx33d truth = cv::Matx33d::eye();
  const cv::Matx23d turn =
      cv::getRotationMatrix2D_(cv::Point2f(picture.size()) / 2, degrees, scale);
  std::ranges::copy(turn.val, std::begin(truth.val));
  cv::Mat turned;
  cv::warpAffine(picture, turned, turn, picture.size());
  check_pair(fmt::format("{}, by {} degrees and {} times", name, degrees, scale), picture, turned,
             truth);
}

}  // namespace

TEST_CASE("a turned texture is matched as well as OpenCV matches it") {
  check_turned("texture", random_texture(240, 200, 1), 25, 0.8);
}

TEST_CASE("nearly every feature equals one of OpenCV's, at its own thresholds and at others") {
  const cv::Mat picture = random_texture(301, 203, 2);
  for (const DetectorSettings settings : {DetectorSettings{}, DetectorSettings{0.09F, 4},
                                          DetectorSettings{0.01F, 30}, DetectorSettings{0, 10}}) {
    CAPTURE(settings.contrast_threshold);
    CHECK(least_shared(our_features(picture, settings), opencv_features(picture, settings),
                       is_twin) > 0.98);
  }
}

PUBLIC_DATA_CASE("graf is matched as well as OpenCV matches it") {
  const std::filesystem::path folder = test_data() / "images/graf";
  for (const std::string number : {"2", "3"}) {
    cv::Matx33d truth;
    std::ifstream file(folder / ("H1to" + number + "p"));
    for (double& element : truth.val) {
      file >> element;
    }
    check_pair("graf 1 and " + number, read_grey(folder / "img1.png"),
               read_grey(folder / ("img" + number + ".png")), truth);
  }
}

PUBLIC_DATA_CASE("the box is found in its scene as well as OpenCV finds it") {
  const cv::Mat box = read_grey(test_data() / "images/box.png");
  const cv::Mat scene = read_grey(test_data() / "images/box_in_scene.png");
  std::vector<cv::Point2d> from;
  std::vector<cv::Point2d> to;
  for (const Match& match : opencv_matches(opencv_features(box), opencv_features(scene))) {
    from.emplace_back(match.from.x, match.from.y);
    to.emplace_back(match.to.x, match.to.y);
  }
  check_pair("the box", box, scene, cv::findHomography(from, to, cv::RANSAC, 3));
}

PUBLIC_DATA_CASE("turned and scaled pictures are matched as well as OpenCV matches them") {
  const auto check = [](const std::string& name, double degrees, double scale) {
    check_turned(name, read_grey(test_data() / "images" / name), degrees, scale);
  };
  check("coins.png", 45, 1);
  check("coins.png", 90, 2);
  check("page.png", 170, 0.7);
  check("road_yellow_curve.jpg", -20, 1.4);
  check("pnm/iguazu_comment.pgm", 30, 0.5);
}
