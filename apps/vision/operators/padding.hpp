#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/media/frame.hpp>

#include <cstddef>
#include <cstdint>

// Grey pictures with room around them, so that vector loops need neither edges nor tails.

namespace tagflow::vision {

/// The most bytes that a vector of this program holds, whatever the processor offers.
inline constexpr int widest_vector = 64;

/// What lies beyond a picture's edge.
enum class Border : std::uint8_t {
  /// Its mirror image, in which the edge is not repeated.
  mirrored,
  /// The nearest pixel.
  repeated,
};

/// A copy of a picture with a margin. A whole vector may be read from any pixel of that, or from
/// the aligned column before it.
class PaddedSource {
 public:
  PaddedSource(const media::Frame& grey, int margin, Border border);

  /// Column 0 of that row. Both may be negative within the margin.
  const std::uint8_t* row(int y) const noexcept { return origin_ + (y * stride_); }
  std::ptrdiff_t stride() const noexcept { return stride_; }

 private:
  std::ptrdiff_t stride_;
  Buffer bytes_;
  const std::uint8_t* origin_;
};

/// A new picture, whose rows hold whole vectors.
class PaddedTarget {
 public:
  explicit PaddedTarget(const media::VideoFormat& format);

  std::uint8_t* row(int y) noexcept { return origin_ + (y * stride_); }
  media::Frame finished() &&;

 private:
  media::VideoFormat format_;
  std::ptrdiff_t stride_;
  Buffer bytes_;
  std::uint8_t* origin_;
};

}  // namespace tagflow::vision
