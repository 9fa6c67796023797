#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/media/plane_view.hpp>
#include <tagflow/media/video_format.hpp>

#include <array>
#include <cstddef>
#include <cstdint>

namespace tagflow::media {

/// An 8-bit planar YCbCr picture, with value semantics. Copies share each plane until it is edited.
class Frame {
 public:
  /// Where one plane lies: row `y` starts at byte `y * stride`.
  struct PlaneStorage {
    Buffer bytes;
    std::size_t stride = 0;

    template <class Archive>
    void serialize(Archive& archive) {
      archive(bytes, stride);
    }
  };

  /// Makes a frame of no pixels.
  Frame() noexcept = default;

  /// Makes a frame whose samples are unspecified and whose rows have no padding.
  /// Throws std::invalid_argument unless the width and the height are positive.
  explicit Frame(const VideoFormat& format);

  /// Makes a frame of existing bytes, without copying them. A grey frame takes the first plane
  /// only. Throws std::invalid_argument if a plane's bytes or stride are too few for `format`.
  Frame(const VideoFormat& format, const std::array<PlaneStorage, 3>& planes);

  const VideoFormat& format() const noexcept { return format_; }

  /// The samples of Y (0), Cb (1) or Cr (2). Throws std::out_of_range if there is no such plane.
  PlaneView<const std::uint8_t> plane(int index) const;

  /// The same, for writing. A shared plane is copied first, so no other frame sees the change.
  /// The view must not be written to once this frame has been copied or cut into rows.
  PlaneView<std::uint8_t> edit_plane(int index);

  /// A frame that shares `count` rows from `first` on. Only their bytes go with it to another rank.
  /// Throws std::out_of_range if they are not all there, and std::invalid_argument if `first` is
  /// odd in 4:2:0, where two rows share their colour.
  Frame rows(int first, int count) const;

  /// A grey frame that shares this one's luma, and has its range.
  Frame luma() const;

  /// A frame that shares this one's samples, and is shown for one period of `frame_rate`.
  Frame at_rate(Rational frame_rate) const;

  /// The bytes of all planes, with any padding between their rows.
  std::size_t byte_size() const noexcept;

  /// Compares formats and samples, but not padding.
  bool operator==(const Frame& other) const;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(format_, planes_[0], planes_[1], planes_[2]);
  }

 private:
  VideoFormat format_;
  /// Each ends with the last sample of its last row.
  std::array<PlaneStorage, 3> planes_;
};

/// The luma of `frame` at full range. It is shared if it has that range already.
Frame to_grey(const Frame& frame);

/// The same colours by JPEG's matrix, at full range. A frame that is grey, or BT.601 already, is
/// shared as it is, whatever its range. Bands give the same samples as the whole frame.
Frame to_bt601(const Frame& frame);

}  // namespace tagflow::media
