#pragma once

// The flags that say how to read a video.

#include <tagflow/media/video_reader.hpp>

#include <filesystem>

#include "flags/run_app.hpp"

namespace tagflow::flags {

// Each has `command` fill in `options` when it parses.

/// `--size`, `--pixel-format` and `--fps`. A command that has a `--size` of its own keeps it, and
/// must put it in `options.raw` itself.
void declare_format_flags(CLI::App& command, media::ReadOptions& options);

/// Those, and `--keep-going`; see `report_bad_files`.
void declare_input_flags(CLI::App& command, media::ReadOptions& options);

/// False for a name that tells of a header, such as in.mp4 or in.png.
bool may_be_raw(const std::filesystem::path& input);

/// Throws UsageError if `input` would be taken for raw video against its name.
void check_input_flags(const media::ReadOptions& options, const std::filesystem::path& input);

}  // namespace tagflow::flags
