#pragma once

#include <tagflow/media/video_reader.hpp>
#include <tagflow/media/video_writer.hpp>
#include <tagflow/skeletons/stream/factory.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <filesystem>
#include <utility>

namespace tagflow::media {

/// A source of a video's frames. Only the rank that owns it opens the file; see VideoReader.
inline Skeleton auto read_frames(std::filesystem::path path, ReadOptions options = {}) {
  return source("read",
                deferred([path = std::move(path), options = std::move(options)](Firing& firing) {
                  return VideoReader(path, options, firing.stop_token());
                }));
}

/// A sink for Frames or JpegFrames. Only the rank that owns it touches the file, and not before the
/// sources have opened; see VideoWriter.
inline Skeleton auto write_video(std::filesystem::path path) {
  return sink("write", deferred([path = std::move(path)] { return VideoWriter(path); }));
}

/// The same, in `format` rather than the first frame's.
inline Skeleton auto write_video(std::filesystem::path path, const VideoFormat& format) {
  return sink("write",
              deferred([path = std::move(path), format] { return VideoWriter(path, format); }));
}

}  // namespace tagflow::media
