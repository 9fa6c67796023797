#pragma once

#include <tagflow/graph/file_position.hpp>
#include <tagflow/media/rational.hpp>
#include <tagflow/media/video_writer.hpp>

#include <cstdint>
#include <span>

#include "ffmpeg/log_capture.hpp"
#include "ffmpeg/objects.hpp"
#include "writing/container.hpp"
#include "writing/output_file.hpp"

namespace tagflow::media::detail {

/// Puts one stream of key frames into a container, with libavformat.
class Muxer {
 public:
  /// Writes the header. `output` must outlive the muxer.
  Muxer(OutputFile& output, const Container& container, const AVCodecParameters& parameters,
        Rational frame_rate);

  /// Appends the next frame's packet. Returns false if it came too late for its period, and is left
  /// out.
  [[nodiscard]] bool write(std::span<const std::uint8_t> bytes, Rational periods_shown);

  /// Writes the index, and completes the header.
  void finish();

  const Timeline& timeline() const noexcept { return timeline_; }

  /// The end of the last frame, for a checkpoint.
  FilePosition mark() const;

  /// Goes on from what those two gave. The output must have been rehearsing since before the
  /// header.
  void resume(const FilePosition& end, const Timeline& timeline);

 private:
  void write_with_timestamp(std::span<const std::uint8_t> bytes, std::uint32_t duration);
  bool write_in_whole_periods(std::span<const std::uint8_t> bytes, std::uint32_t duration);
  /// Empty packets wait for the next frame, so that a checkpoint ends with bytes it can recognise.
  void fill_taken_periods();
  std::int64_t ticks_a_period() const noexcept;
  void write_packet(std::span<const std::uint8_t> bytes, std::int64_t ticks);
  void rehearse(const Timeline& timeline);
  bool is_matroska() const noexcept;
  void check(int status, const LogCapture& log) const;

  OutputFile& output_;
  Owned<AVFormatContext> container_;
  AVStream* stream_ = nullptr;
  AVRational frame_duration_;
  Owned<AVPacket> packet_ = own(av_packet_alloc());
  std::int64_t packets_written_ = 0;
  /// In the stream's time base.
  std::int64_t next_tick_ = 0;
  bool has_index_;
  Pacing pacing_;
  Timeline timeline_;
};

}  // namespace tagflow::media::detail
