#pragma once

#include <tagflow/media/video_reader.hpp>

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <stop_token>
#include <string>
#include <vector>

namespace tagflow::media::detail {

/// The pictures of a folder, as the frames of a video in the format of the first.
class PictureSequence {
 public:
  /// Throws if there is no picture to take the format from.
  PictureSequence(const std::filesystem::path& folder, BadPictures bad_pictures,
                  const std::stop_token& stop);

  const VideoFormat& format() const noexcept { return format_; }
  std::size_t length() const noexcept { return files_.size(); }

  std::uint64_t digest() const;

  /// Returns nothing at the end.
  std::optional<Frame> next_frame(const std::stop_token& stop);

  /// Those that were skipped included.
  std::size_t files_read() const noexcept { return files_read_; }
  /// Why each was.
  const std::vector<std::string>& skipped() const noexcept { return skipped_; }

  void resume(std::size_t files_read, std::vector<std::string> skipped);

 private:
  VideoFormat first_format(const std::stop_token& stop) const;
  Frame read_frame(const std::filesystem::path& file, const std::stop_token& stop) const;
  bool skips_failure(const std::stop_token& stop) const noexcept;

  std::vector<std::filesystem::path> files_;
  BadPictures bad_pictures_;
  VideoFormat format_;
  std::size_t files_read_ = 0;
  std::vector<std::string> skipped_;
};

}  // namespace tagflow::media::detail
