#include "sift/detectors.hpp"

#include <opencv2/features2d.hpp>

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <numbers>

#include "sift/detector.hpp"
#include "sift/matching/neighbours.hpp"

namespace tagflow::testing {
namespace {

cv::Mat descriptors_of(const sift::Features& features) {
  cv::Mat descriptors(static_cast<int>(features.size()), 128, CV_32F);
  for (int row = 0; const sift::Feature& feature : features) {
    std::ranges::copy(feature.descriptor, descriptors.ptr<float>(row++));
  }
  return descriptors;
}

sift::Point place_of(const sift::Features& features, int number) {
  const sift::Keypoint& keypoint = features[static_cast<std::size_t>(number)].keypoint;
  return {keypoint.x, keypoint.y};
}

}  // namespace

sift::Features our_features(const cv::Mat& picture, const sift::DetectorSettings& settings) {
  Runtime runtime(Options{.workers = 2});
  return call(runtime, sift::detect_features(settings, runtime.workers()), frame_of(picture));
}

std::vector<sift::Match> our_matches(const sift::Features& first, const sift::Features& second,
                                     double ratio) {
  std::vector<sift::Match> matches;
  for (const sift::Query& query : sift::make_queries(first, second)) {
    std::ranges::copy(answer(query, ratio), std::back_inserter(matches));
  }
  return matches;
}

sift::Features opencv_features(const cv::Mat& picture, const sift::DetectorSettings& settings) {
  std::vector<cv::KeyPoint> keypoints;
  cv::Mat descriptors;
  cv::SIFT::create(0, 3, settings.contrast_threshold, settings.edge_threshold, 1.6, CV_8U)
      ->detectAndCompute(picture, cv::noArray(), keypoints, descriptors);
  sift::Features features;
  for (int row = 0; const cv::KeyPoint& point : keypoints) {
    const float orientation = point.angle * std::numbers::pi_v<float> / 180;
    features.push_back({{point.pt.x, point.pt.y, point.size / 2, orientation, point.response}});
    std::copy_n(descriptors.ptr(row++), 128, features.back().descriptor.begin());
  }
  return features;
}

std::vector<sift::Match> opencv_matches(const sift::Features& first, const sift::Features& second) {
  std::vector<std::vector<cv::DMatch>> nearest_two;
  cv::BFMatcher().knnMatch(descriptors_of(first), descriptors_of(second), nearest_two, 2);
  std::vector<sift::Match> matches;
  for (const std::vector<cv::DMatch>& pair : nearest_two) {
    if (pair[0].distance < 0.8 * pair[1].distance) {
      matches.push_back({place_of(first, pair[0].queryIdx), place_of(second, pair[0].trainIdx)});
    }
  }
  return matches;
}

}  // namespace tagflow::testing
