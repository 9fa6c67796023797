#include "numbers/sound_opening.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <utility>

namespace tagflow::numbers {
namespace {

/// Enough for the cover pictures that may come before the samples.
constexpr std::int64_t largest_tag = 64 << 20;

bool is_among(int container, std::initializer_list<int> containers) {
  return std::ranges::find(containers, container) != containers.end();
}

/// Whether its header holds the length of the samples, which follow in one piece.
bool is_header_then_samples(const SoundDecoder& sound) {
  return is_among(sound.container(), {SF_FORMAT_AIFF, SF_FORMAT_AU, SF_FORMAT_CAF, SF_FORMAT_RF64,
                                      SF_FORMAT_WAV, SF_FORMAT_WAVEX});
}

/// libsndfile's other decoders make up samples after the end, unless they know where it is.
bool suits_a_pipe(const SoundDecoder& sound) {
  if (sound.frame_bytes() > 0) {
    return is_header_then_samples(sound) || sound.container() == SF_FORMAT_W64;
  }
  return is_among(sound.container(), {SF_FORMAT_FLAC, SF_FORMAT_MPEG, SF_FORMAT_OGG});
}

/// Writers that cannot go back to their header put about 2 or 4 GiB there.
bool stands_for_unknown(std::int64_t bytes) {
  return (bytes > 0x7EFF'0000 && bytes <= 0x8000'0000) ||
         (bytes > 0xFFFF'0000 && bytes <= 0xFFFF'FFFF) || bytes > endless / 2;
}

bool has_tags_at(std::int64_t offset, ByteInput& input) {
  constexpr std::array names{"LIST", "ID3 ", "id3 ", "JUNK", "PEAK", "bext", "cue ", "iXML"};
  std::string name(4, '\0');
  input.read(offset, std::as_writable_bytes(std::span(name)));
  return std::ranges::find(names, name) != names.end();
}

bool lacks_length(const SoundDecoder& header, ByteInput& input) {
  if (header.frame_bytes() == 0 || !is_header_then_samples(header)) {
    return false;
  }
  const std::int64_t frames = std::min(header.info().frames, endless);
  return frames == 0 ? !has_tags_at(header.offset(), input)
                     : stands_for_unknown(frames * header.frame_bytes());
}

std::optional<std::int64_t> promise_of(const SoundDecoder& header, ByteInput& input) {
  const std::int64_t frames = header.info().frames;
  if (header.container() == SF_FORMAT_FLAC) {
    return frames == SF_COUNT_MAX ? std::nullopt : std::optional(frames);
  }
  // The others' lengths are estimates, or follow from the file's size.
  const bool is_told = is_header_then_samples(header) && !lacks_length(header, input) &&
                       (header.frame_bytes() > 0 || frames < std::int64_t{1} << 31);
  return is_told ? std::optional(frames) : std::nullopt;
}

void check_open(const SoundDecoder& sound, const ByteInput& input) {
  if (sound.is_open()) {
    return;
  }
  if (input.extent() == 0) {
    throw std::runtime_error("it is empty, and a sound file has at least a header");
  }
  throw std::runtime_error(fmt::format("libsndfile cannot open it{} ({})",
                                       input.is_pipe() ? " from a pipe" : "", sound.complaint()));
}

OpenSound open_headerless(ByteInput& input, std::int64_t start, const SF_INFO& layout) {
  auto decoder = std::make_unique<SoundDecoder>(input, SoundView{.start = start}, layout);
  check_open(*decoder, input);
  return {.decoder = std::move(decoder), .headerless_start = start};
}

/// `header` was opened as endless.
OpenSound follow_header(std::unique_ptr<SoundDecoder> header, ByteInput& input) {
  if (lacks_length(*header, input)) {
    return open_headerless(input, header->offset(), header->headerless_layout());
  }
  const std::optional promise = promise_of(*header, input);
  return {std::move(header), promise};
}

OpenSound open_sound_pipe(ByteInput& input) {
  auto header = std::make_unique<SoundDecoder>(input, SoundView{});
  if (!header->is_open()) {
    header = std::make_unique<SoundDecoder>(input, SoundView{.longest_jump = largest_tag});
  }
  check_open(*header, input);
  if (!suits_a_pipe(*header)) {
    throw std::runtime_error("sound of this format cannot come through a pipe; name a file");
  }
  return follow_header(std::move(header), input);
}

OpenSound open_sound_file(ByteInput& input) {
  auto whole = std::make_unique<SoundDecoder>(input, SoundView{.length = input.extent()});
  if (whole->is_open() && !is_header_then_samples(*whole)) {
    const std::optional promise = promise_of(*whole, input);
    return {std::move(whole), promise};
  }
  auto header = std::make_unique<SoundDecoder>(input, SoundView{});
  if (header->is_open() && suits_a_pipe(*header)) {
    return follow_header(std::move(header), input);
  }
  check_open(*whole, input);
  return {std::move(whole), header->is_open() ? promise_of(*header, input) : std::nullopt};
}

}  // namespace

OpenSound open_sound(ByteInput& input) {
  return input.is_pipe() ? open_sound_pipe(input) : open_sound_file(input);
}

OpenSound open_raw_floats(ByteInput& input) {
  SF_INFO layout{};
  layout.samplerate = 1;
  layout.channels = 1;
  layout.format = SF_FORMAT_RAW | SF_FORMAT_FLOAT | SF_ENDIAN_LITTLE;
  return open_headerless(input, 0, layout);
}

}  // namespace tagflow::numbers
