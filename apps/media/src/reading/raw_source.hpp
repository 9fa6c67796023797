#pragma once

#include <tagflow/graph/buffer.hpp>

#include <cstddef>
#include <cstdint>
#include <optional>

#include "ffmpeg/pixel_converter.hpp"
#include "reading/demuxer.hpp"
#include "reading/frame_source.hpp"
#include "reading/input_file.hpp"

namespace tagflow::media::detail {

/// Reads the frames of Y4M and of raw video from the file straight into recycled buffers.
///
/// libavformat would allocate each packet anew. With several frames in flight, the allocator keeps
/// returning that memory to the system, and the page faults cost more than the read. It would also
/// drop a part of a frame without a word, and refuse a frame that has long parameters.
class RawSource final : public FrameSource {
 public:
  /// `input` must outlive the source, and `demuxer` must have read its header.
  RawSource(InputFile& input, const Demuxer& demuxer);

  std::optional<Frame> next_frame() override;
  bool are_frames_independent() const noexcept override { return true; }

 private:
  /// Goes to the next frame's samples. Returns false at the end.
  bool pass_y4m_marker();
  /// Returns nothing at the end.
  std::optional<Buffer> read_samples();
  Frame converted(const Buffer& samples);
  [[noreturn]] void throw_cut_short(std::int64_t end) const;

  InputFile& input_;
  bool is_y4m_;
  VideoFormat format_;
  AVPixelFormat pixel_format_;
  std::size_t frame_size_;
  PixelConverter converter_;
};

}  // namespace tagflow::media::detail
