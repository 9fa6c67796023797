#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/media/video_format.hpp>

#include <cstddef>

namespace tagflow::media {

/// One compressed frame of Motion-JPEG. Copies share their bytes.
struct JpegFrame {
  /// The format of the picture that `bytes` decode to.
  VideoFormat format;
  /// A complete JPEG file.
  Buffer bytes;

  std::size_t byte_size() const noexcept { return bytes.size(); }

  bool operator==(const JpegFrame& other) const noexcept = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(format, bytes);
  }
};

}  // namespace tagflow::media
