#pragma once

#include <string>

#include "bench/setting.hpp"
#include "bench/sheet.hpp"

namespace tagflow::bench {

/// tagflow-sift's speed and memory against OpenCV's.
void bench_sift(const Setting& setting, Sheet& sheet);

/// Detects the features of a picture once to warm up, and then so many `times`, on all the cores
/// that it may use. Prints the seconds that those took, and the features that they found.
void time_detection(const std::string& picture, const std::string& times);

}  // namespace tagflow::bench
