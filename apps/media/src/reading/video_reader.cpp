#include <tagflow/media/video_reader.hpp>

#include <fmt/core.h>
#include <tagflow/media/camera.hpp>

#include <stdexcept>
#include <string>
#include <utility>

#include "camera/open_camera.hpp"
#include "file_errors.hpp"
#include "reading/open_video.hpp"

namespace tagflow::media {
namespace {

std::chrono::nanoseconds period_at(Rational frame_rate) {
  const std::chrono::nanoseconds whole = std::chrono::seconds(frame_rate.denominator);
  return whole / frame_rate.numerator;
}

}  // namespace

struct VideoReader::State {
  State(const std::filesystem::path& path, const std::stop_token& stop)
      : name(detail::input_name(path)) {
    if (media::is_camera(path)) {
      camera = std::make_unique<detail::OpenCamera>(path, stop);
    } else {
      file = std::make_unique<detail::OpenVideo>(detail::open_for_reading(path), path, stop);
    }
  }

  std::optional<Frame> next_frame(const std::stop_token& stop) const {
    if (camera != nullptr) {
      return camera->next_frame(stop);
    }
    file->input().interrupt_on(stop);
    return file->next_frame();
  }

  std::string name;
  // Exactly one of these two is set.
  std::unique_ptr<detail::OpenCamera> camera;
  std::unique_ptr<detail::OpenVideo> file;
  bool has_ended = false;
  std::uint64_t frames_read = 0;
};

VideoReader::VideoReader(const std::filesystem::path& path, const std::stop_token& stop)
    : state_(detail::reading(path, stop, [&] { return std::make_unique<State>(path, stop); })) {}

VideoReader::VideoReader(VideoReader&& other) noexcept = default;
VideoReader& VideoReader::operator=(VideoReader&& other) noexcept = default;
VideoReader::~VideoReader() = default;

const VideoFormat& VideoReader::format() const noexcept {
  return is_camera() ? state_->camera->format() : state_->file->format();
}

bool VideoReader::is_picture() const noexcept {
  return !is_camera() && state_->file->demuxer().is_picture();
}

bool VideoReader::is_camera() const noexcept {
  return state_->camera != nullptr;
}

std::optional<std::chrono::nanoseconds> VideoReader::period() const noexcept {
  if (is_camera() || !state_->file->input().is_regular()) {
    return std::nullopt;
  }
  return period_at(format().frame_rate);
}

std::optional<std::uint64_t> VideoReader::length() const noexcept {
  return is_camera() ? std::nullopt : state_->file->demuxer().length();
}

std::optional<Frame> VideoReader::read(const std::stop_token& stop) {
  // Taken back only after a frame, so that every other way out of here ends the video.
  if (std::exchange(state_->has_ended, true) || stop.stop_requested()) {
    return std::nullopt;
  }
  try {
    std::optional<Frame> frame = state_->next_frame(stop);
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
