#pragma once

#include <tagflow/interpreter/runtime.hpp>

#include "vision/arguments.hpp"

namespace tagflow::vision {

void run_filter(Runtime& runtime, const Arguments& arguments);
void run_binarize(Runtime& runtime, const Arguments& arguments);
void run_label(Runtime& runtime, const Arguments& arguments);
void run_segment(Runtime& runtime, const Arguments& arguments);
void run_track(Runtime& runtime, const Arguments& arguments);
void run_lanes(Runtime& runtime, const Arguments& arguments);

}  // namespace tagflow::vision
