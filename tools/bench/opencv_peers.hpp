#pragma once

#include <malloc.h>
#include <opencv2/core/mat.hpp>

#include <fstream>
#include <limits>
#include <string>
#include <vector>

// For the programs in which OpenCV runs by itself.

namespace tagflow::bench {

/// Reads only PGM as ffmpeg writes it. OpenCV's own reader would add a hundred libraries
/// to its memory.
inline std::vector<cv::Mat> read_pictures(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  std::vector<cv::Mat> pictures;
  std::string signature;
  int width = 0;
  int height = 0;
  int white = 0;
  while (file >> signature >> width >> height >> white) {
    cv::Mat& picture = pictures.emplace_back(height, width, CV_8U);
    file.ignore().read(picture.ptr<char>(), static_cast<std::streamsize>(picture.total()));
  }
  return pictures;
}

/// OpenCV frees what it works in after each picture. This spares it the page faults of the next.
inline void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
}

}  // namespace tagflow::bench
