// bench-opencv-sift FILE TIMES has OpenCV detect the features of each picture in a file of PGM
// pictures so many times, after once to warm up, on all the cores that it may use. It prints the
// seconds that those took, and the features that they found. Decoding is left out.

#include <malloc.h>
#include <opencv2/features2d.hpp>

#include <chrono>
#include <cstddef>
#include <fstream>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

namespace {

/// Reads only what ffmpeg writes. OpenCV's own reader would add a hundred libraries to its memory.
std::vector<cv::Mat> read_pictures(const std::string& path) {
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

/// OpenCV frees its pyramids after each picture. This spares it the page faults of the next.
void keep_freed_memory() {
  mallopt(M_MMAP_MAX, 0);
  mallopt(M_TRIM_THRESHOLD, std::numeric_limits<int>::max());
}

}  // namespace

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
