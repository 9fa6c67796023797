#pragma once

#include <tagflow/media/video_reader.hpp>

#include <filesystem>
#include <optional>

#include "flags/live.hpp"
#include "flags/run_app.hpp"
#include "mjpeg/encoder_settings.hpp"
#include "mjpeg/pattern.hpp"

namespace tagflow::mjpeg {

struct Arguments {
  /// Empty if there is a pattern.
  std::filesystem::path input;
  media::ReadOptions reading;
  std::optional<Pattern> pattern;
  std::filesystem::path output;
  EncoderSettings encoder;
  /// Zero to encode each frame whole.
  int strips = 0;
  flags::LiveFlags live;
};

/// Has `command` fill in `arguments` when it parses.
void declare_arguments(CLI::App& command, Arguments& arguments);

}  // namespace tagflow::mjpeg
