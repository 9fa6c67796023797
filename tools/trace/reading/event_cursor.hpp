#pragma once

#include <cstdint>
#include <stdexcept>
#include <string_view>

#include "trace/model/traced_run.hpp"

namespace tagflow::trace {

/// A block has passed its checksum, and still says something impossible.
class Nonsense : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

inline void expect(bool is_so, const char* otherwise) {
  if (!is_so) [[unlikely]] {
    throw Nonsense(otherwise);
  }
}

/// Over a year, and small enough for sums of times not to overflow.
inline Time checked_time(std::uint64_t bits) {
  constexpr Time longest = Time{1} << 55;
  const auto time = static_cast<Time>(bits);
  expect(-longest < time && time < longest, "a time is out of range");
  return time;
}

/// Reads what a `detail::VarintWriter` wrote. Each function throws Nonsense past the end.
class EventCursor {
 public:
  explicit EventCursor(std::string_view bytes) : rest_(bytes) {}

  bool is_at_end() const noexcept { return rest_.empty(); }

  std::uint8_t byte() {
    expect(!rest_.empty(), "an event is cut short");
    const auto first = static_cast<std::uint8_t>(rest_.front());
    rest_.remove_prefix(1);
    return first;
  }

  template <class Enum>
  Enum kind(Enum last) {
    const std::uint8_t number = byte();
    expect(number <= static_cast<std::uint8_t>(last), "an event is of an unknown kind");
    return static_cast<Enum>(number);
  }

  std::uint64_t number() {
    std::uint64_t value = 0;
    for (int shift = 0;; shift += 7) {
      expect(shift < 64, "a number is too long");
      const std::uint64_t next = byte();
      value |= (next & 0x7f) << shift;
      if (next < 0x80) {
        return value;
      }
    }
  }

  std::uint32_t number_below(std::size_t limit) {
    const std::uint64_t value = number();
    expect(value < limit, "an event names a node or a rank that the run lacks");
    return static_cast<std::uint32_t>(value);
  }

  /// Of things that follow, and take at least a byte each.
  std::size_t count() {
    const std::uint64_t value = number();
    expect(value <= rest_.size(), "an event is cut short");
    return value;
  }

  /// To be added modulo 2^64.
  std::uint64_t difference() {
    const std::uint64_t folded = number();
    return (folded >> 1) ^ (0 - (folded & 1));
  }

  Time duration() {
    const Time length = checked_time(number());
    expect(length >= 0, "a time is out of range");
    return length;
  }

  Time time_difference() { return checked_time(difference()); }

  std::string_view text() {
    const std::size_t size = count();
    const std::string_view letters = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return letters;
  }

 private:
  std::string_view rest_;
};

}  // namespace tagflow::trace
