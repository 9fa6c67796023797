// bench-opencv-vision JOB FILE TIMES does with OpenCV what the peer of that name in tagflow-bench
// does with Tagflow, on all the cores that it may use, and prints the same.

#include <opencv2/imgproc.hpp>

#include <array>
#include <chrono>
#include <iostream>
#include <string>
#include <thread>
#include <vector>

#include "bench/opencv_peers.hpp"

namespace {

/// Keeps its matrices from one picture to the next.
struct EdgeFinder {
  void operator()(const cv::Mat& grey) {
    cv::GaussianBlur(grey, blurred, {}, 2);
    // It is quicker than two calls of cv::Sobel.
    cv::spatialGradient(blurred, across, down);
    cv::convertScaleAbs(across, size_across);
    cv::convertScaleAbs(down, size_down);
    cv::add(size_across, size_down, edges);
    cv::threshold(edges, edges, 40, 255, cv::THRESH_BINARY);
  }

  cv::Mat blurred;
  cv::Mat across;
  cv::Mat down;
  cv::Mat size_across;
  cv::Mat size_down;
  cv::Mat edges;
};

double time_repeatedly(int times, const auto& action) {
  action();
  const auto start = std::chrono::steady_clock::now();
  for (int time = 0; time < times; ++time) {
    action();
  }
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void time_chain(const cv::Mat& grey, int times) {
  EdgeFinder find_edges;
  std::cout << time_repeatedly(times, [&] { find_edges(grey); }) << ' ';
  std::cout << cv::countNonZero(find_edges.edges) << '\n';
}

/// Not all of OpenCV's functions use threads, so a thread for every other frame gains more.
void time_chain_on_stream(const cv::Mat& grey, int times) {
  cv::setNumThreads(1);
  std::array<EdgeFinder, 2> finders;
  const auto take_share = [&](int first, EdgeFinder& find_edges) {
    for (int frame = first; frame < times; frame += 2) {
      find_edges(grey);
    }
  };
  const double seconds = time_repeatedly(1, [&] {
    const std::jthread second([&] { take_share(1, finders[1]); });
    take_share(0, finders[0]);
  });
  std::cout << seconds << ' ' << cv::countNonZero(finders[0].edges) << '\n';
}

void time_labelling(const cv::Mat& grey, int times) {
  cv::Mat binary;
  cv::threshold(grey, binary, 0, 255, cv::THRESH_OTSU);
  cv::Mat labels;
  cv::Mat boxes;
  cv::Mat centroids;
  std::cout << time_repeatedly(
      times, [&] { cv::connectedComponentsWithStats(binary, labels, boxes, centroids); });
  std::cout << ' ' << boxes.rows - 1 << '\n';
}

}  // namespace

int main(int argc, char** argv) {
  using namespace tagflow::bench;
  const std::vector<cv::Mat> pictures = argc == 4 ? read_pictures(argv[2]) : std::vector<cv::Mat>();
  if (pictures.empty()) {
    std::cerr << "Usage: bench-opencv-vision chain|chain-stream|label PGM_FILE TIMES\n";
    return 2;
  }
  keep_freed_memory();
  const std::string job = argv[1];
  const int times = std::stoi(argv[3]);
  if (job == "chain") {
    time_chain(pictures.front(), times);
  } else if (job == "chain-stream") {
    time_chain_on_stream(pictures.front(), times);
  } else {
    time_labelling(pictures.front(), times);
  }
}
