#include <doctest/doctest.h>

#include <array>
#include <cmath>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

#include "support/instruction_sets.hpp"
#include "support/matrices.hpp"
#include "support/test_data.hpp"
#include "vision/frame_skeletons.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace tagflow::vision;

namespace {

cv::Mat sobel_by_opencv(const cv::Mat& grey) {
  cv::Mat across;
  cv::Mat down;
  cv::Sobel(grey, across, CV_16S, 1, 0);
  cv::Sobel(grey, down, CV_16S, 0, 1);
  cv::Mat sizes;
  cv::Mat(cv::abs(across) + cv::abs(down)).convertTo(sizes, CV_8U);
  return sizes;
}

cv::Mat gamma_by_opencv(const cv::Mat& grey, double exponent) {
  cv::Mat levels;
  grey.convertTo(levels, CV_64F, 1.0 / 255);
  cv::pow(levels, exponent, levels);
  levels.convertTo(levels, CV_8U, 255);
  return levels;
}

cv::Mat by_opencv(const Operator& step, const cv::Mat& grey) {
  using enum Operator::Kind;
  const int side = static_cast<int>(step.argument);
  cv::Mat result;
  switch (step.kind) {
    case gamma:
      return gamma_by_opencv(grey, step.argument);
    case invert:
      return ~grey;
    case threshold:
      return grey > step.argument;
    case sobel:
      return sobel_by_opencv(grey);
    case gauss:
      cv::GaussianBlur(grey, result, {}, step.argument);
      break;
    case median:
      cv::medianBlur(grey, result, side);
      break;
    case sharpen:
      cv::filter2D(grey, result, -1, cv::Matx33f(0, -1, 0, -1, 5, -1, 0, -1, 0));
      break;
    case erode:
      cv::erode(grey, result, cv::Mat::ones(side, side, CV_8U));
      break;
    case dilate:
      cv::dilate(grey, result, cv::Mat::ones(side, side, CV_8U));
      break;
    case equalise:
      cv::equalizeHist(grey, result);
      break;
  }
  return result;
}

void check_chain(Runtime& runtime, const std::string& list, const cv::Mat& grey, int tiles) {
  INFO(list, " on ", grey.cols, "x", grey.rows, " in ", tiles, " tiles");
  cv::Mat expected = grey;
  for (const Operator& step : parse_operators(list)) {
    expected = by_opencv(step, expected);
  }
  const media::Frame result =
      call(runtime, apply_operators(parse_operators(list), tiles), frame_of(grey));
  CHECK(cv::norm(matrix_of(result), expected, cv::NORM_INF) == 0);
}

void check_binarization(Runtime& runtime, const cv::Mat& grey, int tiles) {
  cv::Mat expected;
  cv::threshold(grey, expected, 0, 255, cv::THRESH_OTSU);
  const media::Frame result =
      call(runtime, pipeline(find_threshold(tiles), apply_threshold(tiles)), frame_of(grey));
  CHECK(cv::norm(matrix_of(result), expected, cv::NORM_INF) == 0);
}

cv::Mat white_noise(int width, int height) {
  cv::Mat noise(height, width, CV_8U);
  cv::RNG(1).fill(noise, cv::RNG::UNIFORM, 0, 256);
  return noise;
}

constexpr std::array every_operator{
    "gamma:0.45", "gamma:2.2",  "invert",  "threshold:0", "threshold:128", "threshold:255",
    "gauss:0.1",  "gauss:0.75", "gauss",   "gauss:2",     "gauss:9.3",     "median",
    "median:5",   "median:15",  "sobel",   "sharpen",     "erode",         "erode:9",
    "dilate:1",   "dilate",     "equalise"};

}  // namespace

TEST_CASE("each operator equals OpenCV's, at any size and with every instruction set") {
  Runtime runtime(Options{.workers = 2});
  const std::array pictures{random_texture(131, 47, 1),
                            white_noise(64, 40),
                            white_noise(1, 1),
                            white_noise(70, 1),
                            white_noise(1, 9),
                            white_noise(3, 2),
                            cv::Mat(5, 33, CV_8U, cv::Scalar(255))};
  on_every_target([&] {
    for (const cv::Mat& picture : pictures) {
      for (const std::string name : every_operator) {
        check_chain(runtime, name, picture, 3);
      }
    }
  });
}

TEST_CASE("a Gaussian of any sigma equals OpenCV's") {
  Runtime runtime(Options{.workers = 2});
  for (int tenths = 1; tenths <= 300; tenths += 1 + (tenths / 20)) {
    check_chain(runtime, "gauss:" + std::to_string(tenths / 10.0), white_noise(50, 30), 1);
  }
  check_chain(runtime, "gauss:30", white_noise(200, 190), 2);
}

TEST_CASE("random chains equal OpenCV's, whatever the tiling") {
  Runtime runtime(Options{.workers = 3});
  std::mt19937 random(8);
  const auto below = [&random](int end) {
    return std::uniform_int_distribution(0, end - 1)(random);
  };
  for (int round = 0; round < 150; ++round) {
    std::string list;
    for (int steps = 1 + below(4); steps > 0; --steps) {
      list += std::string(every_operator[random() % every_operator.size()]) + ",";
    }
    check_chain(runtime, list, random_texture(1 + below(150), 1 + below(120), round), below(130));
  }
}

TEST_CASE("binarization equals OpenCV's by Otsu's threshold, whatever the tiling") {
  Runtime runtime(Options{.workers = 2});
  for (int seed = 0; seed < 30; ++seed) {
    check_binarization(runtime, random_texture(20 + (7 * seed), 90 - seed, seed), seed);
  }
  for (const int level : {0, 90, 255}) {
    check_binarization(runtime, cv::Mat(4, 4, CV_8U, cv::Scalar(level)), 2);
  }
}

TEST_CASE("a wrong list of operators is refused with the reason") {
  const auto check = [](const std::string& list, const char* reason) {
    CHECK_THROWS_WITH_AS(parse_operators(list), doctest::Contains(reason), std::invalid_argument);
  };
  check("", "at least one");
  check("gaus:2", "no operator \"gaus\"; there are dilate,");
  check("sobel,,invert", "no operator \"\"");
  check("sobel:3", "sobel takes no number");
  check("threshold", "threshold takes a whole number from 0 to 255");
  for (const std::string wrong : {"threshold:256", "threshold:1.5", "median:4", "median:17",
                                  "gauss:", "gauss:0", "gauss:nan", "gauss:2x", "erode:-3"}) {
    check(wrong, "takes");
  }
  CHECK(parse_operators(" gauss:2 , equalize ").size() == 2);
}

PUBLIC_DATA_CASE("operators and thresholds equal OpenCV's on published pictures") {
  Runtime runtime(Options{.workers = 2});
  for (const std::string name :
       {"coins.png", "page.png", "graf/img1.png", "jpeg/exif/Landscape_6.jpg"}) {
    const cv::Mat grey = read_grey(test_data() / "images" / name);
    check_chain(runtime, "gauss:2,sobel,threshold:40", grey, 0);
    check_chain(runtime, "median,equalise,sharpen,erode:5,equalise", grey, 0);
    check_binarization(runtime, grey, 0);
  }
}
