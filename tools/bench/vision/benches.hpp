#pragma once

#include <string>

#include "bench/setting.hpp"
#include "bench/sheet.hpp"

namespace tagflow::bench {

/// tagflow-vision's filters and labelling against OpenCV's.
void bench_vision(const Setting& setting, Sheet& sheet);

// Each works on a picture once to warm up, and then so many `times`. It prints the seconds that
// those took, and the white pixels or the regions of the last result.

/// One picture after another.
void time_chain(const std::string& picture, const std::string& times);
/// As the frames of a stream, so several at once.
void time_chain_on_stream(const std::string& picture, const std::string& times);
/// Of the picture's pixels above Otsu's threshold, which are found beforehand.
void time_labelling(const std::string& picture, const std::string& times);

}  // namespace tagflow::bench
