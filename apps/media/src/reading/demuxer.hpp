#pragma once

#include <tagflow/media/video_format.hpp>

#include <cstdint>
#include <deque>
#include <optional>
#include <span>
#include <string>

#include "ffmpeg/objects.hpp"
#include "reading/input_file.hpp"
#include "reading/orientation.hpp"

namespace tagflow::media::detail {

/// Finds the video stream of a file and reads its packets, with libavformat.
class Demuxer {
 public:
  /// `input` must outlive the demuxer. Pictures that follow each other are a video, unless the file
  /// `is_named_as_picture`: then the others are what cameras attach, such as a map of depth.
  Demuxer(InputFile& input, bool is_named_as_picture);

  const AVCodecParameters& parameters() const noexcept { return *stream_->codecpar; }
  /// Of the frames as they are stored. A picture's is known only once it has been decoded.
  const VideoFormat& format() const noexcept { return format_; }
  Orientation orientation() const noexcept { return orientation_; }
  std::optional<std::uint64_t> length() const noexcept { return length_; }
  bool is_y4m() const noexcept;

  /// A picture has exactly one packet.
  bool is_picture() const noexcept { return is_picture_; }
  /// The bytes of that packet, until it is given out.
  std::span<const std::uint8_t> picture_file() const noexcept;

  /// What `format` would be, had the container given these parameters.
  VideoFormat format_for(const AVCodecParameters& coded) const;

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
  bool holds_pictures() const noexcept;
  /// Returns false at the end.
  bool read_ahead();
  std::optional<std::uint64_t> find_length() const;
  bool read_own_packet();
  bool read_any_packet();
  [[noreturn]] void throw_cut_short() const;

  InputFile& input_;
  Owned<AVFormatContext> container_;
  AVStream* stream_ = nullptr;
  VideoFormat format_;
  Orientation orientation_;
  bool is_picture_ = false;
  std::optional<std::uint64_t> length_;
  /// Packets that have been read, and not yet given out.
  std::deque<Owned<AVPacket>> ahead_;
  Owned<AVPacket> packet_ = own(av_packet_alloc());
  /// The first damage that libavformat logged and then skipped. It is reported at the end.
  std::string damage_;
};

}  // namespace tagflow::media::detail
