#pragma once

#include <tagflow/media/frame.hpp>

#include <optional>

namespace tagflow::media::detail {

/// A way to turn what follows a file's header into frames .
class FrameSource {
 public:
  FrameSource() = default;
  FrameSource(const FrameSource&) = delete;
  FrameSource& operator=(const FrameSource&) = delete;
  virtual ~FrameSource() = default;

  /// Returns nothing at the end. Must not be called again after that, or after it has thrown.
  virtual std::optional<Frame> next_frame() = 0;

  /// Passes over a frame that no other needs, as cheaply as it can. Returns false at the end.
  virtual bool skip_frame() { return next_frame().has_value(); }

  /// Whether each frame so far was one packet that needed no other.
  virtual bool are_frames_independent() const noexcept = 0;
};

}  // namespace tagflow::media::detail
