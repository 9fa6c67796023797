#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/graph/firing.hpp>
#include <tagflow/media/video_writer.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "sift/files/input.hpp"

namespace tagflow::sift {

/// What was found in one picture, ready to be written.
struct Findings {
  Origin origin;
  std::size_t features = 0;
  Buffer text{};
  std::optional<media::Frame> drawing{};
  /// Why the picture was skipped. Empty if it was not.
  std::string complaint{};

  std::size_t byte_size() const { return text.size() + (drawing ? drawing->byte_size() : 0); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(origin, features, text, drawing, complaint);
  }
};

/// The names that the user gave. What they stand for depends on the kind of input.
struct Destinations {
  std::filesystem::path text;
  /// Empty for none.
  std::filesystem::path drawing;
};

/// Throws std::runtime_error if the names do not suit that kind of input. Touches no file.
void check_destinations(const Destinations& destinations, InputKind kind);

/// What has become of the pictures so far, those before a checkpoint included.
struct Tally {
  std::uint64_t pictures = 0;
  std::uint64_t features = 0;
  /// One for each picture that was skipped.
  std::vector<std::string> complaints;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(pictures, features, complaints);
  }
};

/// A sink that writes each picture's findings.
class Output {
 public:
  struct Position {
    Tally tally;
    /// None until a drawing has gone into a video.
    std::optional<media::VideoWriter::Position> video;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(tally, video);
    }
  };

  explicit Output(Destinations destinations) : destinations_(std::move(destinations)) {}

  void operator()(const Findings& findings);
  void finish(Firing& firing);

  Position checkpoint() const;
  void resume(Position position);

  const Tally& tally() const noexcept { return tally_; }

 private:
  void write_drawing(const Origin& origin, const media::Frame& drawing);

  Destinations destinations_;
  std::optional<media::VideoWriter> video_;
  Tally tally_;
};

}  // namespace tagflow::sift
