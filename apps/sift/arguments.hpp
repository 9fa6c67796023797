#pragma once

#include <tagflow/media/video_reader.hpp>

#include <array>
#include <cstdint>
#include <filesystem>

#include "flags/run_app.hpp"
#include "sift/detection/settings.hpp"

namespace tagflow::sift {

enum class Command : std::uint8_t { detect, match };

struct Arguments {
  Command command = Command::detect;
  /// `detect` has only the first.
  std::array<std::filesystem::path, 2> inputs;
  media::ReadOptions reading;
  std::filesystem::path output;
  /// Empty for none.
  std::filesystem::path drawing;
  DetectorSettings detector;
  double ratio = 0.8;
  std::uint64_t seed = 0;
};

/// Has `program` fill in `arguments` when it parses.
void declare_arguments(CLI::App& program, Arguments& arguments);

/// Throws UsageError if an output would destroy an input or the other output, under whatever
/// names. Call it on the rank that opens them.
void refuse_to_overwrite(const Arguments& arguments);

}  // namespace tagflow::sift
