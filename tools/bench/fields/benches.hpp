#pragma once

#include <string>

#include "bench/setting.hpp"
#include "bench/sheet.hpp"

namespace tagflow::bench {

/// Programs in the kernel language against plain loops, and their memory.
void bench_fields(const Setting& setting, Sheet& sheet);

/// Calls the functions of mjpeg_blocks.p2g in a plain loop.
void encode_blocks_in_a_loop(const std::string& input, const std::string& output);

/// Does what blur.p2g does, with OpenMP, and prints the same.
void blur_with_openmp(const std::string& steps, const std::string& threads);

}  // namespace tagflow::bench
