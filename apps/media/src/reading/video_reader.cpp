#include <tagflow/media/video_reader.hpp>

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

#include "camera/camera.hpp"
#include "camera/open_camera.hpp"
#include "file_errors.hpp"
#include "reading/open_video.hpp"
#include "reading/picture_sequence.hpp"

namespace tagflow::media {
namespace {

std::chrono::nanoseconds period_at(Rational frame_rate) {
  const std::chrono::nanoseconds whole = std::chrono::seconds(frame_rate.denominator);
  return whole / frame_rate.numerator;
}

bool names_folder(const std::filesystem::path& path) {
  std::error_code open_will_tell;
  return !detail::is_standard_stream(path) && std::filesystem::is_directory(path, open_will_tell);
}

void check_read_options(const std::filesystem::path& path, const ReadOptions& options) {
  const auto [frames, seconds] = options.frame_rate.value_or(Rational{1, 1});
  if (frames < 1 || seconds < 1) {
    throw std::runtime_error(fmt::format("a frame rate of {}/{} is not positive", frames, seconds));
  }
  if (options.raw && (detail::is_camera(path) || names_folder(path))) {
    throw std::runtime_error("a folder or a camera tells its own size; leave out --size");
  }
}

}  // namespace

struct VideoReader::State {
  State(std::filesystem::path input, const ReadOptions& options, const std::stop_token& stop)
      : path(std::move(input)), overrides_rate(options.frame_rate.has_value()) {
    check_read_options(path, options);
    if (detail::is_camera(path)) {
      camera = std::make_unique<detail::OpenCamera>(path, stop);
      format = camera->format();
    } else if (names_folder(path)) {
      folder = std::make_unique<detail::PictureSequence>(path, options.bad_pictures, stop);
      format = folder->format();
    } else {
      file =
          std::make_unique<detail::OpenVideo>(detail::open_for_reading(path), path, options, stop);
      format = file->format();
    }
    format.frame_rate = options.frame_rate.value_or(format.frame_rate);
  }

  std::optional<Frame> next_frame(const std::stop_token& stop) {
    if (camera != nullptr) {
      return camera->next_frame(stop);
    }
    if (folder != nullptr) {
      return folder->next_frame(stop);
    }
    file->input().interrupt_on(stop);
    if (std::exchange(is_behind, false)) {
      file->skip_to(position, stop);
    }
    return file->next_frame();
  }

  void count_frame() {
    ++position.frames;
    if (folder != nullptr) {
      position.offset = folder->files_read();
    } else if (file != nullptr) {
      position.offset = file->next_offset();
      position.are_frames_independent = file->are_frames_independent();
    }
  }

  void check_can_resume() const {
    if (camera != nullptr || (file != nullptr && !file->input().is_regular())) {
      throw std::runtime_error(
          fmt::format("cannot read {}: it is a {}, so a checkpoint cannot resume it; name a file",
                      detail::input_name(path), camera != nullptr ? "camera" : "pipe"));
    }
  }

  std::filesystem::path path;
  bool overrides_rate;
  VideoFormat format;
  // Exactly one of these three is set.
  std::unique_ptr<detail::PictureSequence> folder;
  std::unique_ptr<detail::OpenCamera> camera;
  std::unique_ptr<detail::OpenVideo> file;
  bool has_ended = false;
  /// Moves only with a frame that is given out. The folder keeps the skipped pictures.
  Position position;
  /// Whether the file has yet to go to a position that was resumed.
  bool is_behind = false;
};

VideoReader::VideoReader(const std::filesystem::path& path, const ReadOptions& options,
                         const std::stop_token& stop)
    : state_(detail::while_reading(path, stop,
                                   [&] { return std::make_unique<State>(path, options, stop); })) {}

VideoReader::VideoReader(VideoReader&& other) noexcept = default;
VideoReader& VideoReader::operator=(VideoReader&& other) noexcept = default;
VideoReader::~VideoReader() = default;

const VideoFormat& VideoReader::format() const noexcept {
  return state_->format;
}

bool VideoReader::is_picture() const noexcept {
  return state_->file != nullptr && state_->file->demuxer().is_picture();
}

bool VideoReader::is_camera() const noexcept {
  return state_->camera != nullptr;
}

bool VideoReader::has_sound() const noexcept {
  return state_->file != nullptr && state_->file->demuxer().has_sound();
}

std::optional<std::chrono::nanoseconds> VideoReader::period() const noexcept {
  if (is_camera() || (state_->file != nullptr && !state_->file->input().is_regular())) {
    return std::nullopt;
  }
  return period_at(format().frame_rate);
}

std::optional<std::uint64_t> VideoReader::length() const noexcept {
  if (state_->folder != nullptr) {
    return state_->folder->length();
  }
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
    state_->count_frame();
    state_->has_ended = false;
    return state_->overrides_rate ? frame->at_rate(format().frame_rate) : std::move(frame);
  } catch (const std::runtime_error& error) {
    if (stop.stop_requested()) {
      return std::nullopt;
    }
    const std::uint64_t frames = state_->position.frames;
    throw std::runtime_error(fmt::format("cannot read {} after {} whole frame{}: {}",
                                         detail::input_name(state_->path), frames,
                                         frames == 1 ? "" : "s", error.what()));
  }
}

std::vector<std::string> VideoReader::skipped_pictures() const {
  return state_->folder != nullptr ? state_->folder->skipped() : std::vector<std::string>();
}

std::uint64_t VideoReader::identity() const {
  state_->check_can_resume();
  if (state_->folder != nullptr) {
    return state_->folder->digest();
  }
  return detail::while_reading(state_->path, [this] { return state_->file->input().digest(); });
}

VideoReader::Position VideoReader::checkpoint() const {
  state_->check_can_resume();
  Position position = state_->position;
  if (state_->folder != nullptr) {
    // Those after the last frame will be met again.
    position.skipped_pictures = state_->folder->skipped();
    position.skipped_pictures.resize(position.offset - position.frames);
  }
  return position;
}

void VideoReader::resume(Position position) {
  state_->check_can_resume();
  if (state_->folder != nullptr) {
    state_->folder->resume(position.offset, std::exchange(position.skipped_pictures, {}));
  }
  state_->is_behind = position.frames > 0;
  state_->position = std::move(position);
}

}  // namespace tagflow::media
