#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <optional>
#include <ostream>
#include <span>
#include <string>
#include <vector>

#include "dsp/files/sound_handle.hpp"

namespace tagflow::dsp {

/// Writes a sound file, or standard output for `-`, in the format that its name asks for, and
/// otherwise as WAV. Samples are floats in all but FLAC. A failure is a std::runtime_error that
/// names the file.
class SoundWriter {
 public:
  /// Throws if the name is that of a format that is not written.
  static void check_name(const std::filesystem::path& path);

  SoundWriter(std::filesystem::path path, int rate, int channels);
  SoundWriter(const SoundWriter&) = delete;
  SoundWriter& operator=(const SoundWriter&) = delete;

  /// Takes whole frames.
  void write(std::span<const float> samples);
  void finish();

  /// How many samples lay beyond -1 and 1, in a format that cannot hold those.
  std::uint64_t clipped() const noexcept { return clipped_; }

  // For libsndfile.
  sf_count_t length() const noexcept { return length_; }
  sf_count_t position() const noexcept { return position_; }
  void move_to(sf_count_t position) noexcept { position_ = position; }

 private:
  void open_stream();
  void send_header();
  std::vector<float> clip(std::span<const float> samples);
  void put(std::span<const char> bytes) noexcept;
  void note_any_failure() noexcept;
  void flush();

  std::filesystem::path path_;
  int format_;
  bool is_pipe_;
  std::ofstream file_;
  std::ostream* stream_ = &file_;
  /// A pipe's header, until libsndfile has settled on it. Later changes to it are dropped.
  std::optional<std::string> header_{std::in_place};
  sf_count_t length_ = 0;
  sf_count_t position_ = 0;
  /// The errno of the first write that failed. libsndfile overlooks some.
  int failure_ = 0;
  std::uint64_t clipped_ = 0;
  SoundHandle sound_{nullptr, sf_close};
};

}  // namespace tagflow::dsp
