#include "numbers/sound_decoder.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <stdexcept>

namespace tagflow::numbers {
namespace {

/// The MP3 decoder insists on reading a tag of this size from the end.
constexpr sf_count_t last_tag_size = 128;

constexpr int most_short_reads = 16;

int bytes_per_sample(int encoding) {
  switch (encoding) {
    case SF_FORMAT_PCM_S8:
    case SF_FORMAT_PCM_U8:
    case SF_FORMAT_ALAW:
    case SF_FORMAT_ULAW:
      return 1;
    case SF_FORMAT_PCM_16:
      return 2;
    case SF_FORMAT_PCM_24:
      return 3;
    case SF_FORMAT_PCM_32:
    case SF_FORMAT_FLOAT:
      return 4;
    case SF_FORMAT_DOUBLE:
      return 8;
    default:
      return 0;
  }
}

}  // namespace

SoundDecoder::SoundDecoder(ByteInput& input, const SoundView& view, const SF_INFO& layout)
    : input_(input), view_(view), info_(layout) {
  SF_VIRTUAL_IO callbacks = callbacks_for<SoundDecoder>();
  callbacks.read = [](void* bytes, sf_count_t count, void* self) {
    return static_cast<SoundDecoder*>(self)->supply(
        {static_cast<std::byte*>(bytes), static_cast<std::size_t>(count)});
  };
  sound_.reset(sf_open_virtual(&callbacks, SFM_READ, &info_, this));
  check_input();
  if (!is_open()) {
    complaint_ = complaint_about(nullptr);
  }
}

std::int64_t SoundDecoder::frame_bytes() const noexcept {
  const int encoding = container() == SF_FORMAT_FLAC ? 0 : info_.format & SF_FORMAT_SUBMASK;
  return std::int64_t{info_.channels} * bytes_per_sample(encoding);
}

SF_INFO SoundDecoder::headerless_layout() const {
  const bool is_foreign = sf_command(sound_.get(), SFC_RAW_DATA_NEEDS_ENDSWAP, nullptr, 0) != 0;
  const bool is_little = is_foreign != (std::endian::native == std::endian::little);
  SF_INFO layout = info_;
  layout.format = SF_FORMAT_RAW | (info_.format & SF_FORMAT_SUBMASK) |
                  (is_little ? SF_ENDIAN_LITTLE : SF_ENDIAN_BIG);
  return layout;
}

std::string SoundDecoder::log() const {
  std::array<char, 16384> text{};
  sf_command(sound_.get(), SFC_GET_LOG_INFO, text.data(), text.size() - 1);
  return text.data();
}

std::size_t SoundDecoder::decode(std::span<float> samples) {
  const sf_count_t frames =
      sf_readf_float(sound_.get(), samples.data(), std::ssize(samples) / info_.channels);
  check_input();
  if (sf_error(sound_.get()) != SF_ERR_NO_ERROR) {
    complaint_ = complaint_about(sound_.get());
  }
  return static_cast<std::size_t>(std::max<sf_count_t>(frames, 0));
}

void SoundDecoder::seek(std::int64_t frame) {
  const sf_count_t reached = sf_seek(sound_.get(), frame, SEEK_SET);
  check_input();
  if (reached != frame) {
    throw std::runtime_error(complaint_about(sound_.get()));
  }
}

sf_count_t SoundDecoder::supply(std::span<std::byte> bytes) noexcept {
  std::size_t count = 0;
  if (position_ == endless - last_tag_size) {
    std::ranges::fill(bytes, std::byte{0});
    count = bytes.size();
  } else if (failure_ == nullptr && offset() - input_.extent() <= view_.longest_jump) {
    try {
      count = input_.read(offset(), bytes);
    } catch (...) {
      failure_ = std::current_exception();
    }
  }
  position_ += static_cast<sf_count_t>(count);
  // In a header that is cut short, libsndfile tries again until it finds itself at the end.
  if (count < bytes.size() && !is_open() && ++short_reads_ > most_short_reads) {
    position_ = view_.length;
  }
  return static_cast<sf_count_t>(count);
}

void SoundDecoder::check_input() const {
  if (failure_ != nullptr) {
    std::rethrow_exception(failure_);
  }
}

}  // namespace tagflow::numbers
