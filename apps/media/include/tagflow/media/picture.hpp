#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/media/frame.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <stop_token>
#include <string>
#include <vector>

// Still pictures. Every failure is a std::runtime_error that names the file.

namespace tagflow::media {

/// Reads a picture, upright and laid over white, or a video that has just one frame. It is opened
/// as by a VideoReader. Throws CancelledError if `stop` is requested while it waits on a pipe.
Frame read_picture(const std::filesystem::path& path, const std::stop_token& stop = {});

/// A picture's file, read but not yet decoded. It can cross ranks, so that one rank reads the files
/// and all of them decode.
class PictureFile {
 public:
  PictureFile() = default;
  explicit PictureFile(const std::filesystem::path& path);

  /// Gives what `read_picture` would.
  Frame decode() const;

  std::size_t byte_size() const noexcept { return bytes_.size(); }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(path_, bytes_);
  }

 private:
  std::string path_;
  Buffer bytes_;
};

/// Whether the name ends in .bmp, .jpe, .jpeg, .jfif, .jpg, .pbm, .pgm, .png, .pnm, .ppm,
/// .tif, .tiff or .webp, in any case.
bool has_picture_name(const std::filesystem::path& path);

/// The files in `folder` that have a picture's name and are not hidden. Numbers in their names are
/// in order of size: 1, 2, 10.
std::vector<std::filesystem::path> list_pictures(const std::filesystem::path& folder);

/// The `identity()` of a source of such files. It goes by their names alone, so that the folder may
/// move, and a file be mended, before a run is resumed.
std::uint64_t digest_of_names(std::span<const std::filesystem::path> files);

/// Throws unless the name ends in .bmp, .jpeg, .jpg, .pgm, .png or .ppm, in any case. Touches no
/// file.
void check_writable_picture_name(const std::filesystem::path& path);

/// Writes `frame` in the format that the name asks for. Refuses a file that a VideoReader has open.
void write_picture(const std::filesystem::path& path, const Frame& frame);

}  // namespace tagflow::media
