#include <tagflow/media/frame.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

namespace tagflow::media {
namespace {

void check_size(const VideoFormat& format) {
  if (format.width < 1 || format.height < 1) {
    throw std::invalid_argument(fmt::format("a frame cannot be {}x{}: both sizes must be positive",
                                            format.width, format.height));
  }
}

std::size_t checked_index(const VideoFormat& format, int plane) {
  if (plane < 0 || plane >= format.plane_count()) {
    throw std::out_of_range(fmt::format("there is no plane {} in a frame whose last plane is {}",
                                        plane, format.plane_count() - 1));
  }
  return static_cast<std::size_t>(plane);
}

/// The bytes of `storage` from the plane's first sample to its last.
Buffer trim(const Frame::PlaneStorage& storage, const VideoFormat& format, int plane) {
  const auto width = static_cast<std::size_t>(format.plane_width(plane));
  const auto height = static_cast<std::size_t>(format.plane_height(plane));
  const std::size_t size = storage.bytes.size();
  // Divides, because the product of a wild stride and the height could wrap around.
  if (storage.stride < width || size < width || (size - width) / storage.stride < height - 1) {
    throw std::invalid_argument(
        fmt::format("{} bytes with a stride of {} cannot hold the {}x{} samples of plane {}", size,
                    storage.stride, width, height, plane));
  }
  return storage.bytes.slice(0, (storage.stride * (height - 1)) + width);
}

bool same_samples(PlaneView<const std::uint8_t> left, PlaneView<const std::uint8_t> right) {
  for (int y = 0; y < left.height(); ++y) {
    if (!std::ranges::equal(left.row(y), right.row(y))) {
      return false;
    }
  }
  return true;
}

}  // namespace

Frame::Frame(const VideoFormat& format) : format_(format) {
  check_size(format);
  for (int index = 0; index < format.plane_count(); ++index) {
    const auto width = static_cast<std::size_t>(format.plane_width(index));
    const auto height = static_cast<std::size_t>(format.plane_height(index));
    planes_[static_cast<std::size_t>(index)] = {Buffer(width * height), width};
  }
}

Frame::Frame(const VideoFormat& format, const std::array<PlaneStorage, 3>& planes)
    : format_(format) {
  check_size(format);
  for (int index = 0; index < format.plane_count(); ++index) {
    const PlaneStorage& given = planes[static_cast<std::size_t>(index)];
    planes_[static_cast<std::size_t>(index)] = {trim(given, format, index), given.stride};
  }
}

PlaneView<const std::uint8_t> Frame::plane(int index) const {
  const PlaneStorage& storage = planes_[checked_index(format_, index)];
  return {storage.bytes.view<std::uint8_t>().data(), format_.plane_width(index),
          format_.plane_height(index), storage.stride};
}

PlaneView<std::uint8_t> Frame::edit_plane(int index) {
  PlaneStorage& storage = planes_[checked_index(format_, index)];
  return {storage.bytes.edit<std::uint8_t>().data(), format_.plane_width(index),
          format_.plane_height(index), storage.stride};
}

Frame Frame::rows(int first, int count) const {
  if (first < 0 || count < 1 || count > format_.height - first) {
    throw std::out_of_range(fmt::format("cannot take {} rows from row {} of a frame that has {}",
                                        count, first, format_.height));
  }
  if (first % format_.rows_per_sample(1) != 0) {
    throw std::invalid_argument(
        fmt::format("a 4:2:0 frame cannot be cut at row {}: cut it at an even row", first));
  }
  std::array<PlaneStorage, 3> band = planes_;
  for (int index = 0; index < format_.plane_count(); ++index) {
    auto& [bytes, stride] = band[static_cast<std::size_t>(index)];
    const auto skipped = static_cast<std::size_t>(first / format_.rows_per_sample(index)) * stride;
    bytes = bytes.slice(skipped, bytes.size() - skipped);
  }
  VideoFormat band_format = format_;
  band_format.height = count;
  return {band_format, band};
}

Frame Frame::luma() const {
  VideoFormat grey = format_;
  grey.layout = ChromaLayout::grey;
  return {grey, planes_};
}

Frame Frame::at_rate(Rational frame_rate) const {
  Frame retimed = *this;
  retimed.format_.frame_rate = frame_rate;
  retimed.format_.periods_shown = {1, 1};
  return retimed;
}

std::size_t Frame::byte_size() const noexcept {
  return planes_[0].bytes.size() + planes_[1].bytes.size() + planes_[2].bytes.size();
}

bool Frame::operator==(const Frame& other) const {
  if (format_ != other.format_) {
    return false;
  }
  for (int index = 0; index < format_.plane_count(); ++index) {
    if (!same_samples(plane(index), other.plane(index))) {
      return false;
    }
  }
  return true;
}

}  // namespace tagflow::media
