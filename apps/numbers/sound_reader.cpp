#include "numbers/sound_reader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <span>
#include <stdexcept>
#include <utility>

namespace tagflow::numbers {
namespace {

/// How much to decode at a time from a pipe, when its bytes do not tell how many frames have come.
constexpr std::size_t compressed_frames_per_read = 4096;

}  // namespace

SoundReader::SoundReader(ByteInput& input, OpenSound sound, int channels)
    : input_(input),
      sound_(std::move(sound)),
      stored_channels_(static_cast<std::size_t>(sound_.decoder->info().channels)),
      given_channels_(static_cast<std::size_t>(channels)),
      most_frames_(numbers_per_read / std::max(stored_channels_, given_channels_)) {}

Buffer SoundReader::read() {
  if (!has_ended_) {
    const std::size_t wanted = frames_to_read();
    const std::size_t frame_size = stored_channels_ * sizeof(float);
    Buffer frames(wanted * frame_size);
    const std::size_t count = sound_.decoder->decode(frames.edit<float>());
    frames_read_ += static_cast<std::int64_t>(count);
    has_ended_ = count < wanted || !sound_.decoder->complaint().empty();
    if (count > 0) {
      frames = frames.slice(0, count * frame_size);
      return stored_channels_ == given_channels_ ? frames : mixed_down(frames);
    }
  }
  check_end();
  return {};
}

std::optional<std::uint64_t> SoundReader::length() const {
  std::optional<std::int64_t> frames = sound_.promised_frames;
  if (sound_.headerless_start && !input_.is_pipe()) {
    frames = (input_.extent() - *sound_.headerless_start) / sound_.decoder->frame_bytes();
  }
  if (!frames || input_.is_pipe()) {
    return std::nullopt;
  }
  return (static_cast<std::uint64_t>(*frames) + most_frames_ - 1) / most_frames_;
}

bool SoundReader::jump_to(const ReadPosition& position) {
  // After a seek, a decoder of compressed sound need not give the very same samples.
  if (sound_.decoder->frame_bytes() == 0) {
    return false;
  }
  frames_read_ = static_cast<std::int64_t>(position.numbers / given_channels_);
  sound_.decoder->seek(frames_read_);
  return true;
}

/// What has come through a pipe goes on at once, so that a live signal is not held up.
std::size_t SoundReader::frames_to_read() {
  const SoundDecoder& decoder = *sound_.decoder;
  if (!input_.is_pipe() || frames_read_ == sound_.promised_frames) {
    return most_frames_;
  }
  input_.release_before(decoder.offset());
  if (decoder.frame_bytes() == 0) {
    return std::min(compressed_frames_per_read, most_frames_);
  }
  const std::size_t waiting =
      input_.wait_for(decoder.offset()) / static_cast<std::size_t>(decoder.frame_bytes());
  return std::clamp<std::size_t>(waiting, 1, most_frames_);
}

Buffer SoundReader::mixed_down(const Buffer& frames) const {
  const std::span stored = frames.view<float>();
  const std::size_t count = stored.size() / stored_channels_;
  Buffer mixed(count * given_channels_ * sizeof(float));
  const std::span given = mixed.edit<float>();
  std::ranges::fill(given, 0.0F);
  for (std::size_t index = 0; index < count; ++index) {
    const std::span frame = stored.subspan(index * stored_channels_, stored_channels_);
    given[index * given_channels_] =
        std::accumulate(frame.begin(), frame.end(), 0.0F) / static_cast<float>(frame.size());
  }
  return mixed;
}

void SoundReader::check_end() const {
  const SoundDecoder& decoder = *sound_.decoder;
  const char* unit = stored_channels_ == 1 ? "sample" : "frame";
  const std::string so_far = fmt::format("after {} whole {}s", frames_read_, unit);
  if (sound_.promised_frames && frames_read_ < *sound_.promised_frames) {
    throw std::runtime_error(fmt::format("it is cut short or damaged {}; its header promises {}",
                                         so_far, *sound_.promised_frames));
  }
  if (!decoder.complaint().empty()) {
    throw std::runtime_error(
        fmt::format("it is cut short or damaged {} ({})", so_far, decoder.complaint()));
  }
  if (const std::int64_t spare = spare_bytes(); spare > 0) {
    throw std::runtime_error(fmt::format("it ends with a partial {} ({} of {} bytes) {}", unit,
                                         spare, decoder.frame_bytes(), so_far));
  }
  // libsndfile tells this nowhere else.
  if (decoder.container() == SF_FORMAT_OGG &&
      decoder.log().find("ended unexpectedly") != std::string::npos) {
    throw std::runtime_error("it is cut short " + so_far);
  }
}

std::int64_t SoundReader::spare_bytes() const {
  if (!sound_.headerless_start) {
    return 0;
  }
  const std::int64_t used = frames_read_ * sound_.decoder->frame_bytes();
  const std::int64_t spare = input_.extent() - *sound_.headerless_start - used;
  // WAV and AIFF pad their samples to an even length.
  return spare == used % 2 ? 0 : spare;
}

}  // namespace tagflow::numbers
