#pragma once

#include <tagflow/media/frame.hpp>

#include <filesystem>
#include <string>
#include <vector>

#include "bench/process.hpp"
#include "bench/setting.hpp"

namespace tagflow::bench {

/// A public video, as a full-range Y4M file in the scratch folder.
struct Clip {
  std::string name;
  std::filesystem::path path;
  std::vector<media::Frame> frames;
};

/// The start of an ffmpeg command. Unless `file` is absolute, it lies in the data folder.
Command ffmpeg_reading(const std::filesystem::path& file, const Setting& setting);

/// Writes the first frames of `file` as PGM pictures, so that all contenders get the same pixels.
std::filesystem::path make_grey(const std::filesystem::path& file, std::size_t frames,
                                const Setting& setting);

/// Has ffmpeg decode `file`, which lies in the data folder.
Clip make_clip(const std::string& name, const std::filesystem::path& file, const Setting& setting);

/// Writes a Y4M file of `length` frames, repeating the clip as needed, and flushes it to disk so
/// that the system does not do so during a run.
void write_looped(const Clip& clip, std::size_t length, const std::filesystem::path& path);

Command ffmpeg_mjpeg(const std::filesystem::path& input, const std::filesystem::path& output);
Command tagflow_mjpeg(const std::filesystem::path& input, const std::filesystem::path& output);

}  // namespace tagflow::bench
