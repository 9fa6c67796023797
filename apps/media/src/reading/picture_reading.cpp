#include <tagflow/media/picture.hpp>

#include <fmt/core.h>
#include <sys/mman.h>

#include <algorithm>
#include <cstdint>
#include <limits>
#include <span>
#include <stdexcept>
#include <utility>

#include "file_errors.hpp"
#include "reading/open_video.hpp"

namespace tagflow::media {
namespace {

/// FFmpeg counts a picture's bytes in an int.
constexpr std::int64_t largest_file = std::numeric_limits<int>::max();

Frame only_frame_of(detail::FileDescriptor file, const std::filesystem::path& path,
                    const std::stop_token& stop) {
  detail::OpenVideo video(std::move(file), path, {}, stop);
  std::optional<Frame> frame = video.next_frame();
  if (!frame) {
    throw std::runtime_error("it holds no picture");
  }
  // An animated PNG is shown as its first frame wherever a still is needed.
  if (!has_picture_name(path) && video.next_frame()) {
    throw std::runtime_error("it is a video; name a picture");
  }
  return std::move(*frame);
}

Buffer contents_of(const std::filesystem::path& path) {
  const detail::InputFile input(detail::open_for_reading(path), {});
  const std::int64_t size = input.size().value_or(-1);
  if (size < 0 || size > largest_file) {
    throw std::runtime_error("it must be a regular file of less than 2 GiB");
  }
  Buffer bytes(static_cast<std::size_t>(size));
  const int count =
      avio_read(&input.io(), bytes.edit<std::uint8_t>().data(), static_cast<int>(size));
  input.check();
  return bytes.slice(0, static_cast<std::size_t>(std::max(count, 0)));
}

/// Gives a descriptor that reads `bytes`, so that they take the same way as any file's.
detail::FileDescriptor file_in_memory(std::span<const std::byte> bytes) {
  detail::FileDescriptor file(::memfd_create("picture", MFD_CLOEXEC));
  file.write(bytes);
  file.seek(0);
  return file;
}

/// What a decoder leaves between the rows is a matter of chance, and would be sent with them.
Frame without_padding(const Frame& frame) {
  Frame packed(frame.format());
  if (packed.byte_size() == frame.byte_size()) {
    return frame;
  }
  for (int index = 0; index < frame.format().plane_count(); ++index) {
    const PlaneView source = frame.plane(index);
    const PlaneView target = packed.edit_plane(index);
    for (int y = 0; y < source.height(); ++y) {
      std::ranges::copy(source.row(y), target.row(y).begin());
    }
  }
  return packed;
}

}  // namespace

Frame read_picture(const std::filesystem::path& path, const std::stop_token& stop) {
  return detail::while_reading(
      path, stop, [&] { return only_frame_of(detail::open_for_reading(path), path, stop); });
}

PictureFile::PictureFile(const std::filesystem::path& path)
    : path_(path), bytes_(detail::while_reading(path, [&] { return contents_of(path); })) {}

Frame PictureFile::decode() const {
  const std::filesystem::path path = path_;
  return detail::while_reading(path, [&] {
    return without_padding(only_frame_of(file_in_memory(bytes_.view()), path, {}));
  });
}

}  // namespace tagflow::media
