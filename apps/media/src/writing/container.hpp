#pragma once

#include <tagflow/media/video_writer.hpp>

#include <cstdint>
#include <filesystem>

#include "ffmpeg/objects.hpp"

namespace tagflow::media::detail {

/// How a frame is made to last for other than one period.
enum class Pacing : std::uint8_t {
  timestamps,
  /// An empty packet for each further period.
  empty_packets,
  /// The frame again for each further period.
  repeats,
};

/// A kind of file that can be written.
struct Container {
  const char* extension;
  /// libavformat's name for it.
  const char* muxer;
  /// What uncompressed frames are encoded with.
  AVCodecID codec;
  bool holds_jpeg;
  bool needs_seeking;
  /// Whether finishing adds an index of the frames, and goes back to complete the header.
  bool has_index;
  Pacing pacing;
};

/// The container that `path` names for frames of this kind. Throws if there is none.
const Container& choose_container(const std::filesystem::path& path, FrameKind kind);

}  // namespace tagflow::media::detail
