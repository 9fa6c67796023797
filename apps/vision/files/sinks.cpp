#include "vision/files/sinks.hpp"

#include <fmt/core.h>
#include <tagflow/media/picture.hpp>

#include <stdexcept>
#include <utility>

namespace tagflow::vision {

void FrameSink::check_name(const std::filesystem::path& path) {
  if (media::has_picture_name(path)) {
    media::check_writable_picture_name(path);
    return;
  }
  try {
    media::VideoWriter::check_name(path, media::FrameKind::raw);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(fmt::format("{}, or be a picture's, as with .png", error.what()));
  }
}

FrameSink::FrameSink(std::filesystem::path path) : path_(std::move(path)) {
  if (!media::has_picture_name(path_)) {
    video_.emplace(path_);
  }
}

void FrameSink::operator()(const media::Frame& frame) {
  if (video_) {
    video_->write(frame);
  } else if (!has_written_) {
    media::write_picture(path_, frame);
    has_written_ = true;
  } else {
    throw std::runtime_error(fmt::format(
        R"("{}" is a picture, and holds only the first frame; name a video, such as out.mkv)",
        path_.string()));
  }
}

void FrameSink::finish(Firing& firing) {
  if (video_) {
    video_->finish(firing);
  }
}

FrameSink::Position FrameSink::checkpoint() const {
  return {video_ ? video_->checkpoint() : media::VideoWriter::Position(), has_written_};
}

void FrameSink::resume(const Position& position) {
  if (video_) {
    video_->resume(position.video);
  }
  has_written_ = position.has_written_picture;
}

}  // namespace tagflow::vision
