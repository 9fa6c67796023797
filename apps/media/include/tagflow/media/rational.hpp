#pragma once

#include <cstdint>

namespace tagflow::media {

/// An exact ratio, such as 30000/1001 frames a second.
struct Rational {
  int numerator = 0;
  int denominator = 1;

  /// Compares values, so 50/2 equals 25/1.
  constexpr bool operator==(const Rational& other) const noexcept {
    return std::int64_t{numerator} * other.denominator ==
           std::int64_t{other.numerator} * denominator;
  }

  template <class Archive>
  void serialize(Archive& archive) {
    archive(numerator, denominator);
  }
};

}  // namespace tagflow::media
