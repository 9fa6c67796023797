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

  /// For a video, before its first frame, which it decodes: the container does not tell of DV's
  /// interlacing, and gives H.264's fields in the wrong order.
  const VideoFormat& settle_format();

  std::optional<Frame> next_frame() override;
  bool are_frames_independent() const noexcept override { return are_frames_independent_; }

  bool skip_frame() override;

  /// In place of `next_frame`: the picture in the decoder's own pixel format, or null at the end.
  Owned<AVFrame> next_as_decoded();

 private:
  /// Null at the end.
  Owned<AVFrame> next_picture();
  Rational periods_shown(const AVFrame& picture);
  /// A failure waits until that picture's turn.
  void look_ahead();
  void feed_decoder();
  void take_format_from_decoder();

  Demuxer& demuxer_;
  Owned<AVCodecContext> decoder_;
  VideoFormat format_;
  PixelConverter converter_;
  /// What ended the packets early. It waits until the decoder has given up the frames it holds.
  std::exception_ptr failure_;
  /// Whether the decoder must not be asked again.
  bool has_ended_ = false;
  /// The picture after the last that was given out, if it has been looked at.
  Owned<AVFrame> ahead_;
  bool are_frames_independent_;
};

}  // namespace tagflow::media::detail
