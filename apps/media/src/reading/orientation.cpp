#include "reading/orientation.hpp"

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <utility>
#include <vector>

namespace tagflow::media::detail {
namespace {

/// The columns that are turned together. The stored rows that they come from stay in the cache.
constexpr std::size_t strip_width = 64;

/// One direction in a plane.
struct PlaneAxis {
  int pixels;
  int pixels_a_sample;
  std::size_t bytes_a_sample;
};

/// For each sample along `axis`, how far along `stored` it lies, in bytes.
std::vector<std::size_t> offsets_along(PlaneAxis axis, PlaneAxis stored, bool is_reversed) {
  std::vector<std::size_t> offsets;
  for (int pixel = 0; pixel < axis.pixels; pixel += axis.pixels_a_sample) {
    const int stored_pixel = is_reversed ? axis.pixels - 1 - pixel : pixel;
    offsets.push_back(static_cast<std::size_t>(stored_pixel / stored.pixels_a_sample) *
                      stored.bytes_a_sample);
  }
  return offsets;
}

std::pair<PlaneAxis, PlaneAxis> axes_of(const Frame& frame, int plane) {
  const VideoFormat& format = frame.format();
  return {{format.width, format.columns_per_sample(plane), 1},
          {format.height, format.rows_per_sample(plane), frame.plane(plane).stride()}};
}

void turn_plane(const Frame& stored, Orientation orientation, int plane, Frame& turned) {
  auto [stored_across, stored_down] = axes_of(stored, plane);
  if (orientation.swaps_axes) {
    std::swap(stored_across, stored_down);
  }
  const auto [across, down] = axes_of(turned, plane);
  const std::vector columns = offsets_along(across, stored_across, orientation.reverses_x);
  const std::vector rows = offsets_along(down, stored_down, orientation.reverses_y);
  const std::uint8_t* source = stored.plane(plane).data();
  const PlaneView target = turned.edit_plane(plane);
  for (std::size_t left = 0; left < columns.size(); left += strip_width) {
    const auto strip =
        std::span(columns).subspan(left, std::min(strip_width, columns.size() - left));
    for (std::size_t y = 0; y < rows.size(); ++y) {
      std::ranges::transform(strip, &target.row(static_cast<int>(y))[left],
                             [row = source + rows[y]](std::size_t column) { return row[column]; });
    }
  }
}

}  // namespace

Orientation Orientation::from_exif(int tag) {
  return {.swaps_axes = tag >= 5 && tag <= 8,
          .reverses_x = tag == 2 || tag == 3 || tag == 6 || tag == 7,
          .reverses_y = tag == 3 || tag == 4 || tag == 7 || tag == 8};
}

Orientation Orientation::from_matrix(std::span<const std::int32_t, 9> matrix) {
  // The first row is where a step to the right goes, and the second where a step down does.
  const bool swaps_axes = std::abs(std::int64_t{matrix[1]}) > std::abs(std::int64_t{matrix[0]});
  return {.swaps_axes = swaps_axes,
          .reverses_x = matrix[swaps_axes ? 3 : 0] < 0,
          .reverses_y = matrix[swaps_axes ? 1 : 4] < 0};
}

Orientation orientation_of(const AVFrame& picture) {
  const AVDictionaryEntry* tag = av_dict_get(picture.metadata, "Orientation", nullptr, 0);
  return Orientation::from_exif(tag != nullptr ? std::atoi(tag->value) : 1);
}

VideoFormat upright(VideoFormat stored, Orientation orientation) {
  if (orientation.reverses_y && stored.height % 2 == 0 && stored.interlacing != Interlacing::none) {
    const bool was_top_first = stored.interlacing == Interlacing::top_first;
    stored.interlacing = was_top_first ? Interlacing::bottom_first : Interlacing::top_first;
  }
  if (orientation.swaps_axes) {
    stored.interlacing = Interlacing::none;  // No container can tag fields of columns.
    std::swap(stored.width, stored.height);
    std::swap(stored.pixel_aspect.numerator, stored.pixel_aspect.denominator);
    // No layout has half the height and all of the width.
    if (stored.layout == ChromaLayout::yuv422) {
      stored.layout = ChromaLayout::yuv444;
    }
  }
  return stored;
}

Frame upright(Frame stored, Orientation orientation) {
  if (orientation == Orientation()) {
    return stored;
  }
  Frame turned(upright(stored.format(), orientation));
  for (int plane = 0; plane < turned.format().plane_count(); ++plane) {
    turn_plane(stored, orientation, plane, turned);
  }
  return turned;
}

Raster upright(Raster stored, Orientation orientation) {
  if (orientation == Orientation()) {
    return stored;
  }
  const std::size_t pixel_size = stored.format.bytes_per_pixel();
  PlaneAxis across{stored.format.width, 1, pixel_size};
  PlaneAxis down{stored.format.height, 1, pixel_size * static_cast<std::size_t>(across.pixels)};
  if (orientation.swaps_axes) {
    std::swap(across, down);
  }
  Raster turned{{across.pixels, down.pixels, stored.format.channels, stored.format.bits},
                Buffer(stored.samples.size())};
  const std::vector columns = offsets_along(across, across, orientation.reverses_x);
  const std::span source = stored.samples.view();
  auto next = turned.samples.edit().begin();
  for (const std::size_t row : offsets_along(down, down, orientation.reverses_y)) {
    for (const std::size_t column : columns) {
      next = std::copy_n(&source[row + column], pixel_size, next);
    }
  }
  return turned;
}

}  // namespace tagflow::media::detail
