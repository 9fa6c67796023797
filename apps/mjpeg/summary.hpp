#pragma once

#include <tagflow/interpreter/report.hpp>

#include <cstdint>

namespace tagflow::mjpeg {

/// Prints frames, speed and bytes on standard error, and how the ranks shared the node "encode".
void print_summary(const Report& report, std::uint64_t bytes);

}  // namespace tagflow::mjpeg
