#include "dsp/files/sound_writer.hpp"

#include <fmt/core.h>
#include <tagflow/graph/open_file.hpp>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cmath>
#include <iostream>
#include <stdexcept>
#include <string_view>
#include <system_error>
#include <utility>

#include "dsp/files/kinds.hpp"

namespace tagflow::dsp {
namespace {

constexpr int float_wav = SF_FORMAT_WAV | SF_FORMAT_FLOAT;
constexpr int float_aiff = SF_FORMAT_AIFF | SF_FORMAT_FLOAT;
constexpr int deepest_flac = SF_FORMAT_FLAC | SF_FORMAT_PCM_24;

constexpr std::array<std::pair<std::string_view, int>, 9> sound_formats{
    {{"aif", float_aiff},
     {"aifc", float_aiff},
     {"aiff", float_aiff},
     {"au", SF_FORMAT_AU | SF_FORMAT_FLOAT},
     {"caf", SF_FORMAT_CAF | SF_FORMAT_FLOAT},
     {"flac", deepest_flac},
     {"rf64", SF_FORMAT_RF64 | SF_FORMAT_FLOAT},
     {"w64", SF_FORMAT_W64 | SF_FORMAT_FLOAT},
     {"wav", float_wav}}};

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

}  // namespace

void SoundWriter::check_name(const std::filesystem::path& path) {
  sound_format_for(path);
}

SoundWriter::SoundWriter(std::filesystem::path path, int rate, int channels)
    : path_(std::move(path)), format_(sound_format_for(path_)), is_pipe_(names_a_pipe(path_)) {
  open_stream();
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
    send_header();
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
  if (sf_write_float(sound_.get(), samples.data(), std::ssize(samples)) != std::ssize(samples)) {
    fail_to_write(path_, complaint_about(sound_.get()));
  }
  flush();
}

void SoundWriter::finish() {
  sound_.reset();
  if (file_.is_open()) {
    file_.close();
  }
  note_any_failure();
  flush();
}

void SoundWriter::open_stream() {
  if (is_pipe_ && format_ != float_wav) {
    fail_to_write(path_, "only WAV can go into a pipe");
  }
  if (path_ == "-") {
    stream_ = &std::cout;
  } else {
    file_.open(path_, std::ios::binary);
    note_any_failure();
  }
  flush();
}

/// libsndfile leaves the two lengths at none, and sox would then read no samples.
void SoundWriter::send_header() {
  constexpr std::string_view unknown_length = "\xFF\xFF\xFF\xFF";
  std::string header = std::exchange(header_, std::nullopt).value_or("");
  header.replace(4, unknown_length.size(), unknown_length);
  header.replace(header.size() - unknown_length.size(), unknown_length.size(), unknown_length);
  *stream_ << header;
  flush();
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
  if (is_pipe_ && header_) {
    header_->replace(static_cast<std::size_t>(position_), bytes.size(), bytes.data(), bytes.size());
  } else if (position_ == length_) {
    stream_->write(bytes.data(), std::ssize(bytes));
  } else if (!is_pipe_) {
    stream_->seekp(position_).write(bytes.data(), std::ssize(bytes)).seekp(0, std::ios::end);
  }
  note_any_failure();
  position_ += std::ssize(bytes);
  length_ = std::max(length_, position_);
}

void SoundWriter::note_any_failure() noexcept {
  if (stream_->fail() && failure_ == 0) {
    failure_ = errno != 0 ? errno : EIO;
  }
}

void SoundWriter::flush() {
  stream_->flush();
  note_any_failure();
  if (failure_ != 0) {
    fail_to_write(path_, std::generic_category().message(failure_));
  }
}

}  // namespace tagflow::dsp
