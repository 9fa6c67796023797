#include <doctest/doctest.h>

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <vector>

#include "support/instruction_sets.hpp"
#include "support/matrices.hpp"
#include "support/test_data.hpp"
#include "vision/frame_skeletons.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::vision;

namespace {

/// Measures pixel by pixel, in the order of the first pixels. The label 0 is no region.
Regions regions_in(const cv::Mat_<int>& labels) {
  const auto differs = [&labels](int x, int y, int label) {
    return !cv::Rect({}, labels.size()).contains({x, y}) || labels(y, x) != label ? 1 : 0;
  };
  std::map<int, std::size_t> places;
  Regions regions;
  for (int i = 0; i < static_cast<int>(labels.total()); ++i) {
    const int x = i % labels.cols;
    const int y = i / labels.cols;
    if (const int label = labels(y, x); label != 0) {
      const std::size_t place = places.emplace(label, places.size()).first->second;
      regions.resize(places.size());
      const int open_sides = differs(x - 1, y, label) + differs(x + 1, y, label) +
                             differs(x, y - 1, label) + differs(x, y + 1, label);
      regions[place].add({1, open_sides, {x, y, x + 1, y + 1}, x, y});
    }
  }
  return regions;
}

Regions our_components(const cv::Mat& grey, int tiles) {
  Runtime runtime(Options{.workers = 2});
  return call(runtime, pipeline(find_threshold(tiles), label_components(tiles)), frame_of(grey));
}

void check_components(const cv::Mat& grey, const std::vector<int>& tilings) {
  cv::Mat binary;
  cv::threshold(grey, binary, 0, 255, cv::THRESH_OTSU);
  cv::Mat labels;
  cv::Mat_<int> boxes;
  cv::Mat_<double> centroids;
  // This algorithm numbers them by their first pixels too.
  const int count =
      cv::connectedComponentsWithStats(binary, labels, boxes, centroids, 8, CV_32S, cv::CCL_SAUF);
  const Regions expected = regions_in(labels);
  REQUIRE(std::ssize(expected) == count - 1);
  int unlike = 0;
  for (int label = 1; const Region& region : expected) {
    const Rectangle& box = region.box;
    const cv::Vec<int, 5> numbers(box.left, box.top, box.width(), box.height(),
                                  static_cast<int>(region.area));
    const cv::Vec2d centroid(region.centroid().x, region.centroid().y);
    unlike +=
        numbers == cv::Vec<int, 5>(boxes[label]) && centroid == cv::Vec2d(centroids[label]) ? 0 : 1;
    ++label;
  }
  CHECK(unlike == 0);
  for (const int tiles : tilings) {
    CAPTURE(tiles);
    CHECK(our_components(grey, tiles) == expected);
  }
}

cv::Mat speckles(int width, int height, int percent_bright) {
  cv::Mat noise(height, width, CV_8U);
  cv::RNG(static_cast<std::uint64_t>(percent_bright)).fill(noise, cv::RNG::UNIFORM, 0, 100);
  return noise < percent_bright;
}

Segments our_segments(const cv::Mat& grey, int tolerance) {
  Runtime runtime(Options{.workers = 2});
  return call(runtime, split_and_merge(tolerance), frame_of(grey));
}

cv::Mat_<int> labels_from_one(const Segments& segments) {
  cv::Mat_<int> labels(segments.format.height, segments.format.width);
  std::ranges::transform(segments.labels, labels[0],
                         [](Label label) { return static_cast<int>(label) + 1; });
  return labels;
}

/// How many pairs of neighbouring pixels lie in two segments that could still be merged.
int count_mergeable(const Segments& segments, const std::vector<Levels>& levels, int tolerance) {
  const auto can_merge = [&](std::size_t pixel, std::size_t neighbour) {
    Levels both = levels[segments.labels[pixel]];
    both.add(levels[segments.labels[neighbour]]);
    return segments.labels[pixel] != segments.labels[neighbour] && both.spread() <= tolerance ? 1
                                                                                              : 0;
  };
  const auto width = static_cast<std::size_t>(segments.format.width);
  int count = 0;
  for (std::size_t pixel = 0; pixel < segments.labels.size(); ++pixel) {
    count += pixel % width > 0 ? can_merge(pixel, pixel - 1) : 0;
    count += pixel >= width ? can_merge(pixel, pixel - width) : 0;
  }
  return count;
}

/// How many 4-connected areas of one label there are.
int count_connected(const cv::Mat_<int>& labels) {
  cv::Mat_<int> unvisited = labels.clone();
  int count = 0;
  for (auto pixel = unvisited.begin(); pixel != unvisited.end(); ++pixel) {
    if (*pixel != 0) {
      cv::floodFill(unvisited, pixel.pos(), 0);
      ++count;
    }
  }
  return count;
}

}  // namespace

TEST_CASE("components equal OpenCV's, whatever the tiling and the instruction set") {
  on_every_target([] {
    for (const int percent_bright : {0, 10, 40, 50, 70, 100}) {
      CAPTURE(percent_bright);
      check_components(speckles(60 + percent_bright, 57, percent_bright), {0, 2, 7, 57});
    }
    check_components(random_texture(128, 90, 1), {1, 5});
    check_components(speckles(1, 40, 50), {1, 40});
    check_components(speckles(64, 1, 50), {1, 2});
  });
}

TEST_CASE("a picture may have 262,144 components") {
  cv::Mat dots;
  cv::repeat(cv::Mat(cv::Matx<std::uint8_t, 2, 2>(255, 0, 0, 0)), 512, 512, dots);
  CHECK(our_components(dots, 0).size() == 262'144);
  check_components(dots, {0, 333});
}

TEST_CASE("a ring's perimeter counts its hole") {
  cv::Mat ring = cv::Mat::zeros(9, 9, CV_8U);
  cv::rectangle(ring, cv::Rect(1, 2, 6, 5), 255);
  CHECK(our_components(ring, 3).at(0).perimeter == (2 * (6 + 5)) + (2 * (4 + 3)));
}

TEST_CASE("split and merge finds noisy shapes exactly") {
  cv::Mat shapes(231, 317, CV_8U, cv::Scalar(40));
  cv::circle(shapes, {100, 110}, 70, 120, cv::FILLED);
  cv::circle(shapes, {100, 110}, 20, 200, cv::FILLED);
  cv::rectangle(shapes, cv::Rect(190, 30, 100, 171), 160, cv::FILLED);
  cv::Mat noise(shapes.size(), CV_8U);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 11);
  const Segments segments = our_segments(shapes + noise, 10);
  CHECK(segments.regions == regions_in(shapes));
  CHECK(cv::norm(matrix_of(paint_segments(segments)), shapes + 5, cv::NORM_INF) == 0);
}

TEST_CASE("every segment is connected and even, and no two neighbours could be merged") {
  for (const cv::Size size :
       {cv::Size(201, 150), cv::Size(1, 10'000), cv::Size(10'000, 1), cv::Size(1, 1)}) {
    constexpr int tolerance = 45;
    const cv::Mat grey = random_texture(size.width, size.height, 2);
    const Segments segments = our_segments(grey, tolerance);
    std::vector<Levels> levels(segments.regions.size());
    for (const std::uint8_t* pixel = grey.ptr(); const Label label : segments.labels) {
      levels.at(label).add({*pixel, *pixel, *pixel});
      ++pixel;
    }
    CHECK(std::ranges::max(levels, {}, &Levels::spread).spread() <= tolerance);
    CHECK(count_mergeable(segments, levels, tolerance) == 0);
    CHECK(count_connected(labels_from_one(segments)) == std::ssize(segments.regions));
    CHECK(segments.regions == regions_in(labels_from_one(segments)));
  }
}

PUBLIC_DATA_CASE("components equal OpenCV's in published pictures") {
  for (const std::string name : {"coins.png", "page.png", "pnm/iguazu_comment.pgm"}) {
    check_components(read_grey(test_data() / "images" / name), {0, 16});
  }
}
