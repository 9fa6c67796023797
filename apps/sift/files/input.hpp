#pragma once

#include <tagflow/graph/firing.hpp>
#include <tagflow/media/picture.hpp>
#include <tagflow/media/video_reader.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <variant>
#include <vector>

namespace tagflow::sift {

enum class InputKind : std::uint8_t { picture, folder, video };

/// Where a picture came from, which decides where its results go.
struct Origin {
  InputKind kind = InputKind::picture;
  /// A file's name without its folder, or a frame's number.
  std::string name;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(kind, name);
  }
};

/// Stands for a file that could not be read, so that it fails where a damaged one would.
struct Unreadable {
  std::string complaint;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(complaint);
  }
};

struct Picture {
  Origin origin;
  /// A folder's files are decoded by whichever rank gets them.
  std::variant<media::Frame, media::PictureFile, Unreadable> content;

  std::size_t byte_size() const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(origin, content);
  }
};

media::Frame decode(const Picture& picture);

/// A source of the pictures in a file of one, a folder or a video.
class Input {
 public:
  /// Throws std::runtime_error if it cannot be read, or is a folder with no pictures.
  Input(const std::filesystem::path& path, const media::ReadOptions& options,
        const std::stop_token& stop);

  InputKind kind() const noexcept;
  std::optional<std::uint64_t> length() const noexcept;

  /// For the user, on what is not read.
  const std::vector<std::string>& remarks() const noexcept { return remarks_; }

  std::optional<Picture> operator()(Firing& firing);

  std::uint64_t identity() const;
  /// A folder has no position but the age.
  media::VideoReader::Position checkpoint() const;
  void resume(media::VideoReader::Position position);

 private:
  std::filesystem::path path_;
  /// Empty for a folder.
  std::optional<media::VideoReader> reader_;
  std::vector<std::filesystem::path> files_;
  std::vector<std::string> remarks_;
};

}  // namespace tagflow::sift
