#pragma once

#include <vector>

#include "sift/detection/feature.hpp"
#include "sift/detection/settings.hpp"
#include "sift/matching/match.hpp"
#include "support/matrices.hpp"

// What our detector and OpenCV's find in a grey picture.

namespace tagflow::testing {

/// By the program's own graph.
sift::Features our_features(const cv::Mat& picture, const sift::DetectorSettings& settings = {});
std::vector<sift::Match> our_matches(const sift::Features& first, const sift::Features& second,
                                     double ratio = 0.8);

sift::Features opencv_features(const cv::Mat& picture, const sift::DetectorSettings& settings = {});
std::vector<sift::Match> opencv_matches(const sift::Features& first, const sift::Features& second);

}  // namespace tagflow::testing
