#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace tagflow::detail {

/// The most bytes that a number takes.
inline constexpr std::size_t longest_varint = 10;

/// Writes LEB128 numbers to memory that is known to have room.
class VarintWriter {
 public:
  explicit VarintWriter(std::uint8_t* next) : next_(next) {}

  template <class Small>
  void byte(Small small) {
    *next_++ = static_cast<std::uint8_t>(small);
  }

  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
      byte(value | 0x80);
    }
    byte(value);
  }

  /// `value - base` modulo 2^64, with the sign in the lowest bit.
  void difference(std::uint64_t value, std::uint64_t base) {
    const std::uint64_t step = value - base;
    number((step << 1) ^ (0 - (step >> 63)));
  }

  void text(std::string_view letters) {
    number(letters.size());
    std::memcpy(next_, letters.data(), letters.size());
    next_ += letters.size();
  }

  std::uint8_t* next() const noexcept { return next_; }

 private:
  std::uint8_t* next_;
};

}  // namespace tagflow::detail
