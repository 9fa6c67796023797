#pragma once

#include <tagflow/media/video_format.hpp>
#include <tagflow/media/video_reader.hpp>

#include <cstdint>
#include <deque>
#include <exception>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "ffmpeg/objects.hpp"
#include "reading/frame_timing.hpp"
#include "reading/input_file.hpp"
#include "reading/orientation.hpp"

namespace tagflow::media::detail {

/// Finds the video stream of a file and reads its packets, with libavformat.
class Demuxer {
 public:
  /// `input` must outlive the demuxer. Pictures that follow each other are a video, unless `path`
  /// is a picture's name: then the others are what cameras attach, such as a map of depth.
  Demuxer(InputFile& input, const std::filesystem::path& path, const ReadOptions& options = {});

  const AVCodecParameters& parameters() const noexcept { return *stream_->codecpar; }
  /// Of the frames as they are stored. A picture's is known only once it has been decoded.
  const VideoFormat& format() const noexcept { return format_; }
  Orientation orientation() const noexcept { return orientation_; }
  std::optional<std::uint64_t> length() const noexcept { return length_; }
  bool has_sound() const noexcept;

  bool is_y4m() const noexcept;
  /// Y4M or raw video. Its frames are left in the input, for a RawSource.
  bool is_uncompressed() const noexcept;

  /// Viewers blend pictures and animations with a background, but players ignore a video's alpha.
  bool shows_alpha() const noexcept;

  /// Null if each frame lasts for one period.
  FrameTimer* timer() noexcept { return timer_ ? &*timer_ : nullptr; }

  /// A picture has exactly one packet.
  bool is_picture() const noexcept { return is_picture_; }
  /// The bytes of that packet, until it is given out.
  std::span<const std::uint8_t> picture_file() const noexcept;

  /// What `format` would be, had the container given these parameters.
  VideoFormat format_for(const AVCodecParameters& coded) const;

  /// Returns the next packet, which lasts until the next call, or null at the end.
  /// Throws instead if the file is cut short or damaged.
  const AVPacket* next_packet();

 private:
  std::span<AVStream*> streams() const noexcept;
  /// `names` are libavformat's, with commas between them.
  bool is_one_of(const char* names) const noexcept;
  void check_claimed_sizes() const;
  void examine_streams();
  void choose_stream();
  bool holds_pictures() const noexcept;
  bool has_timestamps() const noexcept;
  void settle_frame_rate();
  /// Returns false at the end.
  bool read_ahead();
  std::optional<std::uint64_t> find_length() const;
  bool read_own_packet();
  bool read_any_packet();

  InputFile& input_;
  Owned<AVFormatContext> container_;
  AVStream* stream_ = nullptr;
  VideoFormat format_;
  Orientation orientation_;
  bool is_picture_ = false;
  std::optional<std::uint64_t> length_;
  std::optional<FrameTimer> timer_;
  /// Packets that have been read, and not yet given out.
  std::deque<Owned<AVPacket>> ahead_;
  /// What came after those packets.
  std::exception_ptr failure_ahead_;
  Owned<AVPacket> packet_ = own(av_packet_alloc());
  /// The first damage that libavformat logged and then skipped. It is reported at the end.
  std::string damage_;
};

}  // namespace tagflow::media::detail
