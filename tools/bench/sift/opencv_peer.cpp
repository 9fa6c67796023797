// bench-opencv-sift FILE TIMES has OpenCV detect the features of each picture in a file of PGM
// pictures so many times, after once to warm up, on all the cores that it may use. It prints the
// seconds that those took, and the features that they found. Decoding is left out.

#include <opencv2/features2d.hpp>

#include <chrono>
#include <cstddef>
#include <iostream>
#include <string>
#include <vector>

#include "bench/opencv_peers.hpp"

using namespace tagflow::bench;

int main(int argc, char** argv) {
  const std::vector<cv::Mat> pictures = argc == 3 ? read_pictures(argv[1]) : std::vector<cv::Mat>();
  if (pictures.empty()) {
    std::cerr << "Usage: bench-opencv-sift PGM_FILE TIMES\n";
    return 2;
  }
  const int times = std::stoi(argv[2]);
  if (times > 0) {
    keep_freed_memory();
  }
  const cv::Ptr<cv::SIFT> sift = cv::SIFT::create();
  std::vector<cv::KeyPoint> keypoints;
  cv::Mat descriptors;
  sift->detectAndCompute(pictures.front(), cv::noArray(), keypoints, descriptors);

  std::size_t features = 0;
  const auto start = std::chrono::steady_clock::now();
  for (int time = 0; time < times; ++time) {
    for (const cv::Mat& picture : pictures) {
      sift->detectAndCompute(picture, cv::noArray(), keypoints, descriptors);
      features += keypoints.size();
    }
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  std::cout << elapsed.count() << ' ' << features << '\n';
}
