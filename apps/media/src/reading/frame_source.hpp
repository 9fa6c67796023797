#pragma once

#include <tagflow/media/frame.hpp>

#include <optional>

namespace tagflow::media::detail {

/// A way to turn a demuxer's packets into frames of its format.
class FrameSource {
 public:
  FrameSource() = default;
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;
  virtual ~FrameSource() = default;

  /// Returns nothing at the end. Must not be called again after that, or after it has thrown.
  virtual std::optional<Frame> next_frame() = 0;

  /// Whether each frame so far was one packet that needed no other.
  virtual bool are_frames_independent() const noexcept = 0;
};

}  // namespace tagflow::media::detail
