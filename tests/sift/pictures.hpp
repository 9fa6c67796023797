#pragma once

#include <opencv2/core/mat.hpp>
#include <tagflow/media/frame.hpp>

#include <filesystem>
#include <vector>

#include "sift/detection/feature.hpp"
#include "sift/detection/settings.hpp"
#include "sift/matching/match.hpp"

// Grey pictures, and what our detector and OpenCV's find in them.

namespace tagflow::testing {

cv::Mat read_grey(const std::filesystem::path& path);

/// Blotches of many sizes.
cv::Mat random_texture(int width, int height, int seed);

media::Frame frame_of(const cv::Mat& picture);

/// By the program's own graph.
sift::Features our_features(const cv::Mat& picture, const sift::DetectorSettings& settings = {});
std::vector<sift::Match> our_matches(const sift::Features& first, const sift::Features& second,
                                     double ratio = 0.8);

sift::Features opencv_features(const cv::Mat& picture, const sift::DetectorSettings& settings = {});
std::vector<sift::Match> opencv_matches(const sift::Features& first, const sift::Features& second);

}  // namespace tagflow::testing
