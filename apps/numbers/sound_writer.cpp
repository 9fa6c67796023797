#include "numbers/sound_writer.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <tagflow/graph/open_file.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <utility>

#include "numbers/kinds.hpp"

namespace tagflow::numbers {
namespace {

constexpr int float_wav = SF_FORMAT_WAV | SF_FORMAT_FLOAT;
constexpr int float_aiff = SF_FORMAT_AIFF | SF_FORMAT_FLOAT;
constexpr int float_caf = SF_FORMAT_CAF | SF_FORMAT_FLOAT;
constexpr int deepest_flac = SF_FORMAT_FLAC | SF_FORMAT_PCM_24;

constexpr std::array<std::pair<std::string_view, int>, 9> sound_formats{
    {{"aif", float_aiff},
     {"aifc", float_aiff},
     {"aiff", float_aiff},
     {"au", SF_FORMAT_AU | SF_FORMAT_FLOAT},
     {"caf", float_caf},
     {"flac", deepest_flac},
     {"rf64", SF_FORMAT_RF64 | SF_FORMAT_FLOAT},
     {"w64", SF_FORMAT_W64 | SF_FORMAT_FLOAT},
     {"wav", float_wav}}};

/// They fill the bytes that a FilePosition has the checksum of.
constexpr std::size_t few_samples = 1024;

[[noreturn]] void fail_to_write(const std::filesystem::path& path, std::string_view reason) {
  throw std::runtime_error(fmt::format("cannot write {}: {}", detail::output_name(path), reason));
}

int sound_format_for(const std::filesystem::path& path) {
  for (const auto& [extension, format] : sound_formats) {
    if (extension == extension_of(path)) {
      return format;
    }
  }
  if (kind_by_name(path) == FileKind::sound) {
    fail_to_write(path, "sound is written as .aiff, .au, .caf, .flac, .rf64, .w64 or .wav");
  }
  return float_wav;
}

bool names_a_pipe(const std::filesystem::path& path) {
  std::error_code opening_will_tell;
  return path == "-" || std::filesystem::is_fifo(path, opening_will_tell) ||
         std::filesystem::is_socket(path, opening_will_tell);
}

detail::FileDescriptor open_for(const std::filesystem::path& path, int format) {
  if (names_a_pipe(path) && format != float_wav) {
    fail_to_write(path, "only WAV can go into a pipe");
  }
  return detail::while_writing(path, [&path] { return detail::open_output(path); });
}

/// libsndfile leaves the two lengths at none, and sox would then read no samples.
void mark_lengths_unknown(std::string& wav_header) {
  constexpr std::string_view unknown = "\xFF\xFF\xFF\xFF";
  wav_header.replace(4, unknown.size(), unknown);
  wav_header.replace(wav_header.size() - unknown.size(), unknown.size(), unknown);
}

}  // namespace

void SoundWriter::check_name(const std::filesystem::path& path) {
  sound_format_for(path);
}

SoundWriter::SoundWriter(std::filesystem::path path, int rate, int channels)
    : path_(std::move(path)),
      format_(sound_format_for(path_)),
      channels_(static_cast<std::size_t>(channels)),
      is_pipe_(names_a_pipe(path_)),
      file_(open_for(path_, format_)) {
  SF_INFO info{};
  info.samplerate = rate;
  info.channels = channels;
  info.format = format_;
  SF_VIRTUAL_IO callbacks = callbacks_for<SoundWriter>();
  callbacks.write = [](const void* bytes, sf_count_t count, void* self) {
    static_cast<SoundWriter*>(self)->put(
        {static_cast<const char*>(bytes), static_cast<std::size_t>(count)});
    return count;
  };
  sound_.reset(sf_open_virtual(&callbacks, SFM_WRITE, &info, this));
  if (sound_ == nullptr) {
    fail_to_write(path_, complaint_about(nullptr));
  }
  // That chunk holds the time of day, and the same samples must give the same bytes.
  if (format_ == float_wav || format_ == float_aiff) {
    sf_command(sound_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
  }
  sf_command(sound_.get(), SFC_SET_CLIPPING, nullptr, SF_TRUE);
  // Without this, a FLAC file of no samples would get no header.
  sf_command(sound_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
  if (is_pipe_) {
    begin();
  }
}

void SoundWriter::write(std::span<const float> samples) {
  const bool has_short_length = !is_pipe_ && (format_ == float_wav || format_ == float_aiff);
  if (has_short_length && length_ + std::ssize(std::as_bytes(samples)) > 0xFFFF'0000) {
    fail_to_write(path_, "this format ends at 4 GiB; name a .w64, .rf64 or .caf file");
  }
  std::vector<float> within_range;
  if (format_ == deepest_flac) {
    within_range = clip(samples);
    samples = within_range;
  }
  begin();
  encode(samples);
  if (samples_ < few_samples) {
    first_samples_.insert(first_samples_.end(), samples.begin(), samples.end());
  }
}

void SoundWriter::finish() {
  begin();
  sound_.reset();
  check_writes();
  if (file_.is_open()) {
    detail::while_writing(path_, [this] { file_.close(); });
  }
}

SoundWriter::Position SoundWriter::checkpoint() const {
  if (is_pipe_) {
    fail_to_write(path_, "a checkpoint cannot resume sound there; name a file");
  }
  if (format_ == deepest_flac || format_ == float_caf) {
    fail_to_write(path_, "a checkpoint cannot resume this format; name a .wav or .w64 file");
  }
  const FilePosition end = detail::while_writing(path_, [&] { return detail::mark_output(file_); });
  return samples_ < few_samples ? Position{.first_samples = first_samples_}
                                : Position{.file = end, .samples = samples_};
}

void SoundWriter::resume(const Position& position) {
  if (!position.first_samples.empty()) {
    write(position.first_samples);
  } else if (position.samples > 0) {
    detail::while_writing(path_, [&] { detail::rewind_output(file_, position.file); });
    // libsndfile has no other way to learn how many samples there are.
    header_.reset();
    is_catching_up_ = true;
    encode_silence(position.samples);
    is_catching_up_ = false;
  }
}

void SoundWriter::begin() {
  if (!header_) {
    return;
  }
  std::string header = std::exchange(header_, std::nullopt).value_or("");
  detail::while_writing(path_, [&] {
    if (is_pipe_) {
      mark_lengths_unknown(header);
    } else {
      file_.clear();
    }
    file_.write(std::as_bytes(std::span(header)));
  });
}

void SoundWriter::encode(std::span<const float> samples) {
  if (sf_write_float(sound_.get(), samples.data(), std::ssize(samples)) != std::ssize(samples)) {
    fail_to_write(path_, complaint_about(sound_.get()));
  }
  check_writes();
  samples_ += samples.size();
}

void SoundWriter::encode_silence(std::uint64_t samples) {
  constexpr std::size_t frames_a_call = 4096;
  const std::vector<float> silence(frames_a_call * channels_);
  while (samples_ < samples) {
    encode(std::span(silence).first(std::min<std::uint64_t>(silence.size(), samples - samples_)));
  }
}

std::vector<float> SoundWriter::clip(std::span<const float> samples) {
  std::vector<float> within_range(samples.size());
  std::ranges::transform(samples, within_range.begin(), [this](float sample) {
    clipped_ += std::abs(sample) <= 1 ? 0U : 1U;
    return std::isnan(sample) ? 0 : std::clamp(sample, -1.0F, 1.0F);
  });
  return within_range;
}

void SoundWriter::put(std::span<const char> bytes) noexcept {
  if (header_) {
    header_->replace(static_cast<std::size_t>(position_), bytes.size(), bytes.data(), bytes.size());
  } else if (!is_catching_up_ && failure_ == 0) {
    try {
      put_in_file(std::as_bytes(bytes));
    } catch (const std::system_error& error) {
      failure_ = error.code().value();
    }
  }
  position_ += std::ssize(bytes);
  length_ = std::max(length_, position_);
}

void SoundWriter::put_in_file(std::span<const std::byte> bytes) const {
  if (position_ == length_) {
    file_.write(bytes);
  } else if (!is_pipe_) {
    file_.seek(position_);
    file_.write(bytes);
    file_.seek(0, SEEK_END);
  }
}

void SoundWriter::check_writes() const {
  if (failure_ != 0) {
    fail_to_write(path_, std::generic_category().message(failure_));
  }
}

}  // namespace tagflow::numbers
