#include "vision/tracking/thumbnail.hpp"

#include <algorithm>
#include <cstdint>
#include <functional>
#include <numeric>
#include <utility>
#include <vector>

namespace tagflow::vision {
namespace {

constexpr int longest_side = 400;

/// The samples along one side of a plane that a pixel of the thumbnail covers.
std::pair<int, int> samples_under(int pixel, int scale, int pixels_a_sample, int samples) {
  const int first = pixel * scale / pixels_a_sample;
  const int last = (((pixel + 1) * scale) - 1) / pixels_a_sample;
  return {first, std::min(last + 1, samples)};
}

void shrink_plane(const media::Frame& frame, int plane, int scale,
                  media::PlaneView<std::uint8_t> target) {
  const media::PlaneView source = frame.plane(plane);
  const int columns_a_sample = frame.format().columns_per_sample(plane);
  std::vector<std::pair<int, int>> columns;
  columns.reserve(static_cast<std::size_t>(target.width()));
  for (int x = 0; x < target.width(); ++x) {
    columns.push_back(samples_under(x, scale, columns_a_sample, source.width()));
  }
  std::vector<int> sums(static_cast<std::size_t>(source.width()));
  for (int y = 0; y < target.height(); ++y) {
    const auto [top, bottom] =
        samples_under(y, scale, frame.format().rows_per_sample(plane), source.height());
    std::ranges::fill(sums, 0);
    for (int row = top; row < bottom; ++row) {
      std::ranges::transform(sums, source.row(row), sums.begin(), std::plus());
    }
    const auto mean = [&, height = bottom - top](std::pair<int, int> span) {
      const int count = height * (span.second - span.first);
      return static_cast<std::uint8_t>(
          std::accumulate(sums.begin() + span.first, sums.begin() + span.second, count / 2) /
          count);
    };
    std::ranges::transform(columns, target.row(y).begin(), mean);
  }
}

}  // namespace

Thumbnail make_thumbnail(const media::Frame& frame) {
  const media::VideoFormat& format = frame.format();
  const int scale = 1 + ((std::max(format.width, format.height) - 1) / longest_side);
  media::Frame pixels({.width = (format.width + scale - 1) / scale,
                       .height = (format.height + scale - 1) / scale,
                       .layout = media::ChromaLayout::yuv444,
                       .range = media::ColourRange::full,
                       .frame_rate = format.frame_rate,
                       .periods_shown = format.periods_shown});
  shrink_plane(to_grey(frame), 0, scale, pixels.edit_plane(0));
  for (const int plane : {1, 2}) {
    if (plane < format.plane_count()) {
      shrink_plane(frame, plane, scale, pixels.edit_plane(plane));
    } else {
      pixels.edit_plane(plane).fill(128);
    }
  }
  return {std::move(pixels), scale, {0, 0, format.width, format.height}};
}

}  // namespace tagflow::vision
