#pragma once

#include <tagflow/graph/file_position.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "numbers/sound_handle.hpp"

namespace tagflow::numbers {

/// Writes a sound file, or standard output for `-`, in the format that its name asks for, and
/// otherwise as WAV. Samples are floats in all but FLAC. A failure is a std::runtime_error that
/// names the file. A file's old contents stay until the first write, or `finish`.
class SoundWriter {
 public:
  struct Position {
    FilePosition file{};
    std::uint64_t samples = 0;
    /// All the samples, in place of the above, while there are few. A file is known again by its
    /// last bytes, and those must not reach into the header, which `finish` changes.
    std::vector<float> first_samples{};

    template <class Archive>
    void serialize(Archive& archive) {
      archive(file, samples, first_samples);
    }
  };

  /// Throws if the name is that of a format that is not written.
  static void check_name(const std::filesystem::path& path);

  SoundWriter(std::filesystem::path path, int rate, int channels);
  SoundWriter(const SoundWriter&) = delete;
  SoundWriter& operator=(const SoundWriter&) = delete;

  /// Takes whole frames.
  void write(std::span<const float> samples);
  void finish();

  /// Throws for a pipe, and for FLAC and CAF, whose headers depend on all samples.
  Position checkpoint() const;
  void resume(const Position& position);

  /// How many samples lay beyond -1 and 1, in a format that cannot hold those.
  std::uint64_t clipped() const noexcept { return clipped_; }

  // For libsndfile.
  sf_count_t length() const noexcept { return length_; }
  sf_count_t position() const noexcept { return position_; }
  void move_to(sf_count_t position) noexcept { position_ = position; }

 private:
  void begin();
  void encode(std::span<const float> samples);
  void encode_silence(std::uint64_t samples);
  std::vector<float> clip(std::span<const float> samples);
  void put(std::span<const char> bytes) noexcept;
  void put_in_file(std::span<const std::byte> bytes) const;
  void check_writes() const;

  std::filesystem::path path_;
  int format_;
  std::size_t channels_;
  bool is_pipe_;
  detail::FileDescriptor file_;
  /// The header, until the output has begun. A pipe gets no later changes to it.
  std::optional<std::string> header_{std::in_place};
  /// Whether libsndfile's bytes are those that the file already has.
  bool is_catching_up_ = false;
  std::uint64_t samples_ = 0;
  std::vector<float> first_samples_;
  sf_count_t length_ = 0;
  sf_count_t position_ = 0;
  /// The errno of the first write that failed. libsndfile overlooks some.
  int failure_ = 0;
  std::uint64_t clipped_ = 0;
  SoundHandle sound_{nullptr, sf_close};
};

}  // namespace tagflow::numbers
