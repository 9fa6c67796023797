#pragma once

#include <tagflow/graph/file_position.hpp>
#include <tagflow/media/rational.hpp>

#include <cstdint>
#include <span>
#include <vector>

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

  /// Of the packets so far, if the container has an index.
  const std::vector<std::uint32_t>& frame_sizes() const noexcept { return frame_sizes_; }

  /// The end of the last frame, for a checkpoint.
  FilePosition mark() const;

  /// Goes on from what those two gave. The output must have been rehearsing since before the
  /// header.
  void resume(const FilePosition& end, std::span<const std::uint32_t> frame_sizes);

 private:
  bool is_matroska() const noexcept;
  void check(int status, const LogCapture& log) const;

  OutputFile& output_;
  Owned<AVFormatContext> container_;
  AVStream* stream_ = nullptr;
  AVRational frame_duration_;
  Owned<AVPacket> packet_ = own(av_packet_alloc());
  std::int64_t frames_written_ = 0;
  bool has_index_;
  std::vector<std::uint32_t> frame_sizes_;
};

}  // namespace tagflow::media::detail
