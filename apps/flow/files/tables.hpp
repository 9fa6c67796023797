#pragma once

// Whole text files of numbers that floats can hold, row by row. A failure is a std::runtime_error
// that names the file.

#include <filesystem>
#include <stop_token>
#include <vector>

#include "flow/arrays.hpp"

namespace tagflow::flow_app {

/// It is square.
DeviceArray<double> read_matrix(const std::filesystem::path& path, const std::stop_token& stop);

/// One row, or one column.
std::vector<double> read_taps(const std::filesystem::path& path);

/// Rows of b0 b1 b2 a0 a1 a2, in which a0 is not 0.
std::vector<double> read_sections(const std::filesystem::path& path);

}  // namespace tagflow::flow_app
