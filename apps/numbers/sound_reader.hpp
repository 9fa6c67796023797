#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "numbers/byte_input.hpp"
#include "numbers/number_reader.hpp"
#include "numbers/sound_opening.hpp"

namespace tagflow::numbers {

/// Gives a sound's frames with `channels` numbers each. Whole numbers are scaled to between -1 and
/// 1.
///
/// A sound that has so many channels is given as it is. Any other is mixed down to the mean of its
/// channels, which is the first number of the frame; the others are 0.
class SoundReader final : public NumberReader {
 public:
  /// `input` is the one that `sound` reads, and must outlive the reader.
  SoundReader(ByteInput& input, OpenSound sound, int channels);

  Buffer read() override;
  std::optional<std::uint64_t> length() const override;
  bool jump_to(const ReadPosition& position) override;

 private:
  std::size_t frames_to_read();
  Buffer mixed_down(const Buffer& frames) const;
  void check_end() const;
  std::int64_t spare_bytes() const;

  ByteInput& input_;
  OpenSound sound_;
  std::size_t stored_channels_;
  std::size_t given_channels_;
  std::size_t most_frames_;
  std::int64_t frames_read_ = 0;
  bool has_ended_ = false;
};

}  // namespace tagflow::numbers
