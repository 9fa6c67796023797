#pragma once

// Motion-JPEG at quality 85 as one would write it without Tagflow. They share its reader, muxer and
// libjpeg-turbo loop, so they give the same bytes, and differ from it only in who does what when.

#include <tagflow/media/jpeg_frame.hpp>
#include <tagflow/media/video_writer.hpp>

#include <cstdint>
#include <filesystem>
#include <map>
#include <utility>

namespace tagflow::bench {

/// Two threads, each of which reads a frame, encodes it, and writes what is next in order.
void encode_on_threads(const std::filesystem::path& input, const std::filesystem::path& output);

/// Two MPI ranks. Rank 0 reads, keeps rank 1 supplied, writes, and encodes in between.
void encode_on_ranks(const std::filesystem::path& input, const std::filesystem::path& output);

/// Takes pictures in any order, and writes them in order.
class OrderedWriter {
 public:
  OrderedWriter(const std::filesystem::path& path, const media::VideoFormat& format)
      : writer_(path, format) {}

  void add(std::uint64_t number, media::JpegFrame picture) {
    early_.emplace(number, std::move(picture));
    while (const auto next = early_.extract(written_)) {
      writer_.write(next.mapped());
      ++written_;
    }
  }

  void finish() { writer_.finish(); }

 private:
  media::VideoWriter writer_;
  std::map<std::uint64_t, media::JpegFrame> early_;
  std::uint64_t written_ = 0;
};

}  // namespace tagflow::bench
