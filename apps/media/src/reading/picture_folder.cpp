#include <tagflow/media/picture.hpp>

extern "C" {
#include <libavformat/avformat.h>
}
#include <tagflow/graph/sendable.hpp>

#include <algorithm>
#include <cstring>
#include <system_error>

#include "file_errors.hpp"

namespace tagflow::media {

bool has_picture_name(const std::filesystem::path& path) {
  return av_match_ext(path.filename().c_str(),
                      "bmp,jpe,jpeg,jfif,jpg,pbm,pgm,png,pnm,ppm,tif,tiff,webp") != 0;
}

std::vector<std::filesystem::path> list_pictures(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> pictures;
  detail::while_reading(folder, [&] {
    std::error_code failure;
    std::error_code reader_will_tell;
    for (const auto& entry : std::filesystem::directory_iterator(folder, failure)) {
      // macOS leaves a hidden twin of each file on foreign disks, with the same extension.
      const bool is_hidden = entry.path().filename().native().starts_with('.');
      if (has_picture_name(entry.path()) && !is_hidden && !entry.is_directory(reader_will_tell)) {
        pictures.push_back(entry.path());
      }
    }
    if (failure) {
      throw std::system_error(failure);
    }
  });
  std::ranges::sort(pictures, [](const auto& left, const auto& right) {
    return ::strverscmp(left.c_str(), right.c_str()) < 0;
  });
  return pictures;
}

std::uint64_t digest_of_names(std::span<const std::filesystem::path> files) {
  tagflow::detail::ParcelWriter names;
  for (const std::filesystem::path& file : files) {
    names(file.filename().string());
  }
  return tagflow::detail::digest_of(names.finish());
}

}  // namespace tagflow::media
