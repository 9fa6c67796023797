#pragma once

#include <opencv2/imgproc.hpp>
#include <tagflow/media/picture.hpp>

#include <algorithm>
#include <cstdint>
#include <filesystem>

// Grey pictures as OpenCV has them.

namespace tagflow::testing {

inline cv::Mat matrix_of(const media::Frame& frame) {
  cv::Mat picture(frame.format().height, frame.format().width, CV_8U);
  for (int y = 0; y < picture.rows; ++y) {
    std::ranges::copy(frame.plane(0).row(y), picture.ptr(y));
  }
  return picture;
}

inline cv::Mat read_grey(const std::filesystem::path& path) {
  return matrix_of(media::read_picture(path));
}

/// Blotches of many sizes.
inline cv::Mat random_texture(int width, int height, int seed) {
  cv::RNG random(static_cast<std::uint64_t>(seed));
  cv::Mat sum(height, width, CV_32F, cv::Scalar(128));
  for (const int grain : {2, 5, 13, 31}) {
    cv::Mat blotches(2 + (height / grain), 2 + (width / grain), CV_32F);
    random.fill(blotches, cv::RNG::UNIFORM, -45, 45);
    cv::resize(blotches, blotches, sum.size(), 0, 0, cv::INTER_CUBIC);
    sum += blotches;
  }
  sum.convertTo(sum, CV_8U);
  return sum;
}

inline media::Frame frame_of(const cv::Mat& picture) {
  media::Frame frame({.width = picture.cols,
                      .height = picture.rows,
                      .layout = media::ChromaLayout::grey,
                      .range = media::ColourRange::full});
  for (int y = 0; y < picture.rows; ++y) {
    std::copy_n(picture.ptr(y), picture.cols, frame.edit_plane(0).row(y).begin());
  }
  return frame;
}

}  // namespace tagflow::testing
