#include <tagflow/media/video_reader.hpp>

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <stdexcept>
#include <string>

#include "reading/decoding_source.hpp"
#include "reading/demuxer.hpp"
#include "reading/input_file.hpp"
#include "reading/y4m_source.hpp"

namespace tagflow::media {
namespace {

std::string name_in_messages(const std::filesystem::path& path) {
  return detail::is_standard_stream(path) ? "standard input" : '"' + path.string() + '"';
}

std::unique_ptr<detail::FrameSource> choose_source(detail::Demuxer& demuxer) {
  if (detail::Y4mSource::can_read(demuxer)) {
    return std::make_unique<detail::Y4mSource>(demuxer);
  }
  return std::make_unique<detail::DecodingSource>(demuxer);
}

}  // namespace

struct VideoReader::State {
  State(const std::filesystem::path& path, const std::stop_token& stop)
      : name(name_in_messages(path)), input(path, stop) {}

  std::string name;
  detail::InputFile input;
  detail::Demuxer demuxer{input};
  /// Null once the video has ended.
  std::unique_ptr<detail::FrameSource> source = choose_source(demuxer);
  std::uint64_t frames_read = 0;
};

VideoReader::VideoReader(const std::filesystem::path& path, const std::stop_token& stop) {
  try {
    state_ = std::make_unique<State>(path, stop);
  } catch (const std::runtime_error& error) {
    if (stop.stop_requested()) {
      throw CancelledError();
    }
    throw std::runtime_error(
        fmt::format("cannot read {}: {}", name_in_messages(path), error.what()));
  }
}

VideoReader::VideoReader(VideoReader&& other) noexcept = default;
VideoReader& VideoReader::operator=(VideoReader&& other) noexcept = default;
VideoReader::~VideoReader() = default;

const VideoFormat& VideoReader::format() const noexcept {
  return state_->demuxer.format();
}

std::optional<std::uint64_t> VideoReader::length() const noexcept {
  return state_->demuxer.length();
}

std::optional<Frame> VideoReader::read(const std::stop_token& stop) {
  // Put back only after a frame, so that every other way out of here ends the video.
  std::unique_ptr<detail::FrameSource> source = std::move(state_->source);
  if (source == nullptr || stop.stop_requested()) {
    return std::nullopt;
  }
  state_->input.interrupt_on(stop);
  try {
    std::optional<Frame> frame = source->next_frame();
    // An interrupted read may have made the decoder give up a frame early.
    if (!frame || stop.stop_requested()) {
      return std::nullopt;
    }
    ++state_->frames_read;
    state_->source = std::move(source);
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
