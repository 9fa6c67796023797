#pragma once

#include <optional>

#include "reading/demuxer.hpp"
#include "reading/frame_source.hpp"

namespace tagflow::media::detail {

/// Reads 8-bit Y4M from the file straight into recycled buffers.
///
/// libavformat would allocate each packet anew. With several frames in flight, the allocator keeps
/// returning that memory to the system, and the page faults cost more than the read.
class Y4mSource final : public FrameSource {
 public:
  /// Whether the file is Y4M whose pictures need no conversion.
  static bool can_read(const Demuxer& demuxer);

  /// `demuxer` must outlive the source.
  explicit Y4mSource(Demuxer& demuxer);

  std::optional<Frame> next_frame() override;
  bool are_frames_independent() const noexcept override { return true; }

 private:
  Demuxer& demuxer_;
};

}  // namespace tagflow::media::detail
