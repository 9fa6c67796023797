#include <tagflow/media/video_reader.hpp>

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <utility>

#include "file_errors.hpp"
#include "reading/open_video.hpp"

namespace tagflow::media {

struct VideoReader::State {
  State(const std::filesystem::path& path, const std::stop_token& stop)
      : name(detail::input_name(path)), video(detail::open_for_reading(path), path, stop) {}

  std::string name;
  detail::OpenVideo video;
  bool has_ended = false;
  std::uint64_t frames_read = 0;
};

VideoReader::VideoReader(const std::filesystem::path& path, const std::stop_token& stop)
    : state_(detail::reading(path, stop, [&] { return std::make_unique<State>(path, stop); })) {}

VideoReader::VideoReader(VideoReader&& other) noexcept = default;
VideoReader& VideoReader::operator=(VideoReader&& other) noexcept = default;
VideoReader::~VideoReader() = default;

const VideoFormat& VideoReader::format() const noexcept {
  return state_->video.format();
}

bool VideoReader::is_picture() const noexcept {
  return state_->video.demuxer().is_picture();
}

std::optional<std::uint64_t> VideoReader::length() const noexcept {
  return state_->video.demuxer().length();
}

std::optional<Frame> VideoReader::read(const std::stop_token& stop) {
  // Taken back only after a frame, so that every other way out of here ends the video.
  if (std::exchange(state_->has_ended, true) || stop.stop_requested()) {
    return std::nullopt;
  }
  state_->video.input().interrupt_on(stop);
  try {
    std::optional<Frame> frame = state_->video.next_frame();
    // An interrupted read may have made the decoder give up a frame early.
    if (!frame || stop.stop_requested()) {
      return std::nullopt;
    }
    ++state_->frames_read;
    state_->has_ended = false;
    return frame;
  } catch (const std::runtime_error& error) {
    if (stop.stop_requested()) {
      return std::nullopt;
    }
    throw std::runtime_error(fmt::format("cannot read {} after {} whole frame{}: {}", state_->name,
                                         state_->frames_read, state_->frames_read == 1 ? "" : "s",
                                         error.what()));
  }
}

}  // namespace tagflow::media
