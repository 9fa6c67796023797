#pragma once

#include <cstdint>
#include <functional>
#include <span>

#include "mjpeg/libjpeg_context.hpp"

namespace tagflow::mjpeg {

/// Gives a plane's quantised blocks in one row of MCUs, row by row. They must last until the next
/// call for that plane.
using BandSource = std::function<std::span<const std::int16_t>(int plane, int mcu_row)>;

/// Has libjpeg code a picture's coefficients, rather than transform samples itself. Its parameters
/// and tables must have been set, and `context` must use no virtual arrays of its own.
void compress_coefficients(LibjpegContext& context, const BandSource& bands);

}  // namespace tagflow::mjpeg
