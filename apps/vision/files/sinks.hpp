#pragma once

#include <tagflow/graph/firing.hpp>
#include <tagflow/media/video_writer.hpp>

#include <filesystem>
#include <optional>

namespace tagflow::vision {

/// Writes a video, or one picture if the name is a picture's.
class FrameSink {
 public:
  struct Position {
    media::VideoWriter::Position video;
    bool has_written = false;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(video, has_written);
    }
  };

  /// Throws unless frames can be written under that name. Touches no file.
  static void check_name(const std::filesystem::path& path);

  explicit FrameSink(std::filesystem::path path);

  void operator()(const media::Frame& frame);
  void finish(Firing& firing);

  Position checkpoint() const;
  void resume(const Position& position);

 private:
  std::filesystem::path path_;
  /// Empty for a picture.
  std::optional<media::VideoWriter> video_;
  bool has_written_ = false;
};

}  // namespace tagflow::vision
