#pragma once

#include <tagflow/media/video_format.hpp>

#include <cstdint>
#include <optional>
#include <span>
#include <string>

#include "ffmpeg/objects.hpp"
#include "reading/input_file.hpp"

namespace tagflow::media::detail {

/// Finds the video stream of a file and reads its packets, with libavformat.
class Demuxer {
 public:
  /// `input` must outlive the demuxer.
  explicit Demuxer(InputFile& input);

  const AVCodecParameters& parameters() const noexcept { return *stream_->codecpar; }
  const VideoFormat& format() const noexcept { return format_; }
  std::optional<std::uint64_t> length() const noexcept { return length_; }
  bool is_y4m() const noexcept;

  /// Returns the next packet, which lasts until the next call, or null at the end.
  /// Throws instead if the file is cut short or damaged.
  const AVPacket* next_packet();

  /// Y4M only: from now on a packet holds just the first byte of its picture, and the caller reads
  /// the rest with `read_rest`, straight into memory of its own choice.
  void shorten_packets();

  /// Fills `bytes` with what follows the last packet. Throws if the file ends first.
  void read_rest(std::span<std::uint8_t> bytes);

 private:
  void open_container();
  void examine_streams();
  void choose_stream();
  VideoFormat find_format() const;
  std::optional<std::uint64_t> find_length() const;
  bool read_any_packet();
  [[noreturn]] void throw_cut_short() const;

  InputFile& input_;
  Owned<AVFormatContext> container_;
  AVStream* stream_ = nullptr;
  VideoFormat format_;
  std::optional<std::uint64_t> length_;
  Owned<AVPacket> packet_ = own(av_packet_alloc());
  /// The first damage that libavformat logged and then skipped. It is reported at the end.
  std::string damage_;
};

}  // namespace tagflow::media::detail
