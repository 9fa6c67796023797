#include "flow/files/frame_planes.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace tagflow::flow_app {
namespace {

constexpr std::uint8_t no_colour = 128;

std::array<std::uint8_t, 256> range_table(media::ColourRange from, media::ColourRange to,
                                          bool is_luma) {
  const auto span_of = [is_luma](media::ColourRange range) {
    const double limited = is_luma ? 219 : 224;
    return range == media::ColourRange::full ? 255 : limited;
  };
  const auto zero_of = [is_luma](media::ColourRange range) {
    const double black = range == media::ColourRange::full ? 0 : 16;
    return is_luma ? black : no_colour;
  };
  std::array<std::uint8_t, 256> table{};
  for (double level = 0; std::uint8_t& entry : table) {
    const double mapped = zero_of(to) + ((level++ - zero_of(from)) * span_of(to) / span_of(from));
    entry = static_cast<std::uint8_t>(std::lround(std::clamp(mapped, 0.0, 255.0)));
  }
  return table;
}

void expand_plane(const media::Frame& frame, int plane, media::ColourRange range,
                  media::PlaneView<std::uint8_t> target) {
  const std::array table = range_table(frame.format().range, range, plane == 0);
  const media::PlaneView source = frame.plane(plane);
  const int across = frame.format().columns_per_sample(plane) / 2;
  const int down = frame.format().rows_per_sample(plane) / 2;
  for (int y = 0; y < target.height(); ++y) {
    for (int x = 0; x < target.width(); ++x) {
      target(x, y) = table[source(x >> across, y >> down)];
    }
  }
}

/// Each sample is the mean of the pixels that share it.
void shrink_plane(media::PlaneView<const std::uint8_t> source, int plane, media::Frame& frame) {
  const media::PlaneView target = frame.edit_plane(plane);
  const int across = frame.format().columns_per_sample(plane);
  const int down = frame.format().rows_per_sample(plane);
  for (int y = 0; y < target.height(); ++y) {
    const int top = y * down;
    const int bottom = std::min(top + down, source.height()) - 1;
    for (int x = 0; x < target.width(); ++x) {
      const int left = x * across;
      const int right = std::min(left + across, source.width()) - 1;
      const int sum =
          source(left, top) + source(right, top) + source(left, bottom) + source(right, bottom);
      target(x, y) = static_cast<std::uint8_t>((sum + 2) / 4);
    }
  }
}

template <class Sample>
media::PlaneView<Sample> plane_in(Sample* samples, const Shape& shape, int plane) {
  return {samples + (static_cast<std::size_t>(plane) * shape.width * shape.height),
          static_cast<int>(shape.width), static_cast<int>(shape.height), shape.width};
}

}  // namespace

AnyArray planes_of(const media::Frame& frame, const media::VideoFormat& wanted) {
  const media::VideoFormat& format = frame.format();
  const Shape shape{static_cast<std::size_t>(format.width), static_cast<std::size_t>(format.height),
                    static_cast<std::size_t>(wanted.plane_count())};
  std::vector<std::uint8_t> levels(element_count(shape), no_colour);
  for (int plane = 0; plane < std::min(format.plane_count(), wanted.plane_count()); ++plane) {
    expand_plane(frame, plane, wanted.range, plane_in(levels.data(), shape, plane));
  }
  return make_array(shape, std::move(levels));
}

media::Frame frame_of(const DeviceArray<std::uint8_t>& planes, media::VideoFormat format) {
  const Shape& shape = planes.shape();
  format.width = static_cast<int>(shape.width);
  format.height = static_cast<int>(shape.height);
  if (shape.depth == 1) {
    format.layout = media::ChromaLayout::grey;
  } else if (format.layout == media::ChromaLayout::grey) {
    format.layout = media::ChromaLayout::yuv444;
  }
  media::Frame frame(format);
  for (int plane = 0; plane < format.plane_count(); ++plane) {
    shrink_plane(plane_in(planes.view().data(), shape, plane), plane, frame);
  }
  return frame;
}

AnyArray in_bytes(const AnyArray& levels) {
  if (levels.type() != ElementType::uint16) {
    return converted(levels, ElementType::uint8);
  }
  std::vector<std::uint8_t> bytes(levels.size());
  std::ranges::transform(levels.buffer().view<std::uint16_t>(), bytes.begin(),
                         [](int level) { return static_cast<std::uint8_t>((level + 128) / 257); });
  return make_array(levels.shape(), std::move(bytes));
}

AnyArray to_ycbcr(const DeviceArray<std::uint8_t>& planes) {
  const std::size_t pixels = planes.shape().width * planes.shape().height;
  const std::span levels = planes.view();
  std::vector<double> result(3 * pixels);
  for (std::size_t pixel = 0; pixel < pixels; ++pixel) {
    const double red = levels[pixel];
    const double blue = levels[(2 * pixels) + pixel];
    const double luma = (0.299 * red) + (0.587 * levels[pixels + pixel]) + (0.114 * blue);
    result[pixel] = luma;
    result[pixels + pixel] = no_colour + ((blue - luma) / 1.772);
    result[(2 * pixels) + pixel] = no_colour + ((red - luma) / 1.402);
  }
  return converted(make_array(planes.shape(), std::move(result)), ElementType::uint8);
}

}  // namespace tagflow::flow_app
