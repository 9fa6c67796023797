#include "vision/files/sinks.hpp"

#include <fmt/core.h>
#include <tagflow/media/picture.hpp>

#include <stdexcept>
#include <utility>

#include "flags/remarks.hpp"

namespace tagflow::vision {

void FrameSink::check_name(const std::filesystem::path& path) {
  if (media::has_picture_name(path)) {
    media::check_writable_picture_name(path);
    return;
  }
  try {
    media::check_writable_video_name(path, media::FrameKind::uncompressed);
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
  if (!has_written_) {
    flags::print_remarks("tagflow-vision", flags::remarks_on_output(path_, frame.format()));
  }
  if (video_) {
    video_->write(frame);
  } else if (!has_written_) {
    media::write_picture(path_, frame);
  } else {
    throw std::runtime_error(fmt::format(
        R"("{}" is a picture, and holds only the first frame; name a video, such as out.mkv)",
        path_.string()));
  }
  has_written_ = true;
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
  has_written_ = position.has_written;
}

}  // namespace tagflow::vision
