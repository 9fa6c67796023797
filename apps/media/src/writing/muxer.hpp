#pragma once

#include <tagflow/media/rational.hpp>

#include <cstdint>
#include <span>

#include "ffmpeg/log_capture.hpp"
#include "ffmpeg/objects.hpp"
#include "writing/container.hpp"
#include "writing/output_file.hpp"

namespace tagflow::media::detail {

/// Puts one stream of key frames at a constant rate into a container, with libavformat.
class Muxer {
 public:
  /// Writes the header. `output` must outlive the muxer.
  Muxer(OutputFile& output, const Container& container, const AVCodecParameters& parameters,
        Rational frame_rate);

  /// Appends the next frame's packet.
  void write(std::span<const std::uint8_t> bytes);

  /// Writes the index, and completes the header.
  void finish();

 private:
  void check(int status, const LogCapture& log) const;

  OutputFile& output_;
  Owned<AVFormatContext> container_;
  AVStream* stream_ = nullptr;
  AVRational frame_duration_;
  Owned<AVPacket> packet_ = own(av_packet_alloc());
  std::int64_t frames_written_ = 0;
};

}  // namespace tagflow::media::detail
