#pragma once

#include <exception>
#include <optional>

#include "ffmpeg/objects.hpp"
#include "ffmpeg/pixel_converter.hpp"
#include "reading/demuxer.hpp"
#include "reading/frame_source.hpp"

namespace tagflow::media::detail {

/// Decodes packets with libavcodec, and converts the pictures that a Frame cannot hold as they are.
class DecodingSource final : public FrameSource {
 public:
  /// `demuxer` must outlive the source.
  explicit DecodingSource(Demuxer& demuxer);

  std::optional<Frame> next_frame() override;
  bool are_frames_independent() const noexcept override { return are_frames_independent_; }

  /// The same in the decoder's own pixel format, or null at the end.
  Owned<AVFrame> next_as_decoded();

 private:
  /// Null at the end.
  Owned<AVFrame> next_picture();
  void feed_decoder();
  void take_format_from_decoder();

  Demuxer& demuxer_;
  Owned<AVCodecContext> decoder_;
  VideoFormat format_;
  PixelConverter converter_;
  /// What ended the packets early. It waits until the decoder has given up the frames it holds.
  std::exception_ptr failure_;
  bool are_frames_independent_;
};

}  // namespace tagflow::media::detail
