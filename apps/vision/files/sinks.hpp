#pragma once

#include <tagflow/graph/firing.hpp>
#include <tagflow/media/video_writer.hpp>

#include <filesystem>
#include <optional>
#include <string>

#include "flags/text_output.hpp"

namespace tagflow::vision {

/// Writes a video, or one picture if the name is a picture's.
class FrameSink {
 public:
  /// Throws unless frames can be written under that name. Touches no file.
  static void check_name(const std::filesystem::path& path);

  explicit FrameSink(std::filesystem::path path);

  void operator()(const media::Frame& frame);
  void finish(Firing& firing);

 private:
  std::filesystem::path path_;
  /// Empty for a picture.
  std::optional<media::VideoWriter> video_;
  bool has_written_ = false;
};

class LineSink {
 public:
  explicit LineSink(const std::filesystem::path& path) : output_(path) {}

  void operator()(const std::string& line) { output_.write(line); }

  /// A run that fails before its first line leaves the old contents.
  void finish(Firing& firing);

 private:
  flags::TextOutput output_;
};

}  // namespace tagflow::vision
