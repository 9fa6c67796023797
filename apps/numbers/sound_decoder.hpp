#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <span>
#include <string>

#include "numbers/byte_input.hpp"
#include "numbers/sound_handle.hpp"

namespace tagflow::numbers {

/// A length that no input has. Told this, libsndfile believes whatever a header promises.
constexpr sf_count_t endless = sf_count_t{1} << 50;

/// The part of an input that libsndfile is shown as a file.
struct SoundView {
  std::int64_t start = 0;
  sf_count_t length = endless;
  /// In a pipe, a jump further than this beyond what has come finds the end. libsndfile jumps over
  /// the samples to look for tags, which must not wait for them all.
  std::int64_t longest_jump = 64 << 10;
};

/// libsndfile, reading a ByteInput. Its own way with pipes cannot be stopped, and fails on FLAC.
/// Each call throws what the input has thrown during it.
class SoundDecoder {
 public:
  /// `input` must outlive the decoder. `layout` is for samples without a header.
  SoundDecoder(ByteInput& input, const SoundView& view, const SF_INFO& layout = {});
  SoundDecoder(const SoundDecoder&) = delete;
  SoundDecoder& operator=(const SoundDecoder&) = delete;

  /// If not, only `complaint` may be called.
  bool is_open() const noexcept { return sound_ != nullptr; }
  /// Why it did not open, or the damage that it has met. Empty if all is well.
  const std::string& complaint() const noexcept { return complaint_; }

  const SF_INFO& info() const noexcept { return info_; }
  int container() const noexcept { return info_.format & SF_FORMAT_TYPEMASK; }
  /// The size of a frame in the file, or 0 if its samples are compressed.
  std::int64_t frame_bytes() const noexcept;
  /// How to read such samples without their header.
  SF_INFO headerless_layout() const;
  /// What libsndfile has noted about the file so far.
  std::string log() const;

  /// How far it has come in the input. Just after opening, that is where plain samples start.
  std::int64_t offset() const noexcept { return view_.start + position_; }

  /// Decodes as many frames as fit, or fewer at the end, and returns their count.
  std::size_t decode(std::span<float> samples);
  /// Goes to that frame of a file. Throws std::runtime_error if it cannot.
  void seek(std::int64_t frame);

  // For libsndfile.
  sf_count_t length() const noexcept { return view_.length; }
  sf_count_t position() const noexcept { return position_; }
  void move_to(sf_count_t position) noexcept { position_ = position; }

 private:
  sf_count_t supply(std::span<std::byte> bytes) noexcept;
  void check_input() const;

  ByteInput& input_;
  SoundView view_;
  sf_count_t position_ = 0;
  int short_reads_ = 0;
  /// An exception must not pass through C code.
  std::exception_ptr failure_;
  SF_INFO info_;
  std::string complaint_;
  SoundHandle sound_{nullptr, sf_close};
};

}  // namespace tagflow::numbers
