#include "vision/operators/padding.hpp"

#include <algorithm>
#include <utility>

#include "sketch/edges.hpp"

namespace tagflow::vision {
namespace {

std::ptrdiff_t in_whole_vectors(int bytes) {
  return std::ptrdiff_t{(bytes + widest_vector - 1) / widest_vector} * widest_vector;
}

}  // namespace

PaddedSource::PaddedSource(const media::Frame& grey, int margin, Border border)
    : stride_(in_whole_vectors(margin) +
              in_whole_vectors(grey.format().width + margin + widest_vector)),
      bytes_(static_cast<std::size_t>(stride_ * (grey.format().height + (2 * margin)))) {
  std::uint8_t* origin =
      bytes_.edit<std::uint8_t>().data() + (margin * stride_) + in_whole_vectors(margin);
  origin_ = origin;
  const media::PlaneView pixels = grey.plane(0);
  const int width = pixels.width();
  const sketch::EdgeRule inside = border == Border::mirrored ? sketch::mirrored : sketch::nearest;
  for (int y = -margin; y < pixels.height() + margin; ++y) {
    std::uint8_t* copy = origin + (y * stride_);
    std::copy_n(pixels.row(inside(y, 0, pixels.height())).data(), width, copy);
    for (int beyond = 1; beyond <= margin; ++beyond) {
      copy[-beyond] = copy[inside(-beyond, 0, width)];
      copy[width - 1 + beyond] = copy[inside(width - 1 + beyond, 0, width)];
    }
  }
}

PaddedTarget::PaddedTarget(const media::VideoFormat& format)
    : format_(format),
      stride_(in_whole_vectors(format.width)),
      bytes_(static_cast<std::size_t>(stride_ * format.height)),
      origin_(bytes_.edit<std::uint8_t>().data()) {}

media::Frame PaddedTarget::finished() && {
  // What vectors leave there is a matter of chance, and would be sent and verified with the rows.
  if (stride_ > format_.width) {
    for (int y = 0; y < format_.height; ++y) {
      std::fill(row(y) + format_.width, row(y + 1), std::uint8_t{0});
    }
  }
  return {format_, {{{std::move(bytes_), static_cast<std::size_t>(stride_)}}}};
}

}  // namespace tagflow::vision
