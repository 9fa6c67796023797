#include "reading/picture_sequence.hpp"

#include <fmt/core.h>
#include <tagflow/media/picture.hpp>

#include <stdexcept>
#include <utility>

#include "ffmpeg/decoding.hpp"
#include "ffmpeg/format_mapping.hpp"
#include "ffmpeg/pixel_converter.hpp"
#include "file_errors.hpp"

namespace tagflow::media::detail {
namespace {

Frame brought_to(const VideoFormat& video, Frame picture) {
  const VideoFormat& own_format = picture.format();
  if (own_format.width != video.width || own_format.height != video.height) {
    throw std::runtime_error(
        fmt::format("it is {}x{}, and the first picture {}x{}; scale them to one size first",
                    own_format.width, own_format.height, video.width, video.height));
  }
  if (own_format == video) {
    return picture;
  }
  PixelConverter converter(video, to_ffmpeg(video.layout));
  return adopt(converter.convert(copy_to_picture(picture, own_format.layout)), video);
}

}  // namespace

PictureSequence::PictureSequence(const std::filesystem::path& folder, BadPictures bad_pictures,
                                 const std::stop_token& stop)
    : files_(list_pictures(folder)), bad_pictures_(bad_pictures), format_(first_format(stop)) {}

std::uint64_t PictureSequence::digest() const {
  return digest_of_names(files_);
}

std::optional<Frame> PictureSequence::next_frame(const std::stop_token& stop) {
  while (files_read_ < files_.size()) {
    try {
      return read_frame(files_[files_read_++], stop);
    } catch (const std::runtime_error& error) {
      if (!skips_failure(stop)) {
        throw;
      }
      skipped_.emplace_back(error.what());
    }
  }
  return std::nullopt;
}

void PictureSequence::resume(std::size_t files_read, std::vector<std::string> skipped) {
  files_read_ = files_read;
  skipped_ = std::move(skipped);
}

VideoFormat PictureSequence::first_format(const std::stop_token& stop) const {
  for (const std::filesystem::path& file : files_) {
    try {
      return read_picture(file, stop).format();
    } catch (const std::runtime_error&) {
      if (!skips_failure(stop) || &file == &files_.back()) {
        throw;
      }
    }
  }
  throw std::runtime_error("it is a folder that holds no pictures; folders inside it are not read");
}

Frame PictureSequence::read_frame(const std::filesystem::path& file,
                                  const std::stop_token& stop) const {
  Frame picture = read_picture(file, stop);
  return while_reading(file, [&] { return brought_to(format_, std::move(picture)); });
}

bool PictureSequence::skips_failure(const std::stop_token& stop) const noexcept {
  return bad_pictures_ == BadPictures::skip && !stop.stop_requested();
}

}  // namespace tagflow::media::detail
