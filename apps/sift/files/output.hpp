#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/graph/firing.hpp>
#include <tagflow/media/video_writer.hpp>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <utility>

#include "sift/files/input.hpp"

namespace tagflow::sift {

/// What was found in one picture, ready to be written.
struct Findings {
  Origin origin;
  std::size_t features = 0;
  Buffer text;
  std::optional<media::Frame> drawing;

  std::size_t byte_size() const { return text.size() + (drawing ? drawing->byte_size() : 0); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(origin, features, text, drawing);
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

/// A sink that writes each picture's findings.
class Output {
 public:
  explicit Output(Destinations destinations) : destinations_(std::move(destinations)) {}

  void operator()(const Findings& findings);
  void finish(Firing& firing);

  std::size_t pictures() const noexcept { return pictures_; }
  std::size_t features() const noexcept { return features_; }

 private:
  void write_drawing(const Origin& origin, const media::Frame& drawing);

  Destinations destinations_;
  std::optional<media::VideoWriter> video_;
  std::size_t pictures_ = 0;
  std::size_t features_ = 0;
};

}  // namespace tagflow::sift
