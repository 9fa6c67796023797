#pragma once

// The numbers that a SIMD filter computes with. Each lane belongs to another firing, and gets the
// same bits as it would alone.

#include <tagflow/skeletons/filters/detail/lane_parts.hpp>

#include <array>
#include <cmath>
#include <concepts>
#include <cstddef>
#include <cstring>
#include <functional>
#include <limits>
#include <type_traits>

namespace tagflow::filters {

/// A number of type T in each lane. Its arithmetic stays in T, in which integers wrap around, and a
/// plain number beside it is converted to T.
template <detail::filters::LaneNumber T, class Shape>
class Lanes {
 public:
  using value_type = T;
  /// For the library's own use.
  using LaneShape = Shape;

  /// Zero in every lane.
  Lanes() noexcept : Lanes(T{}) {}

  template <class Number>
    requires std::integral<Number> || (std::floating_point<Number> && std::floating_point<T>)
  Lanes(Number number) noexcept {
    set([number](Part& part, std::size_t) {
      detail::filters::fill_part(static_cast<T>(number), part);
    });
  }

  // Left to itself, the compiler would copy through memory, in pieces of another size.
  Lanes(const Lanes& other) noexcept { *this = other; }

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): that does no harm.
  Lanes& operator=(const Lanes& other) noexcept {
    set([&other](Part& part, std::size_t number) { part = other.parts_[number]; });
    return *this;
  }

  friend Lanes operator+(const Lanes& left, const Lanes& right) noexcept {
    return made([&](Part& part, std::size_t i) {
      part = Part(Ring(left.parts_[i]) + Ring(right.parts_[i]));
    });
  }

  friend Lanes operator-(const Lanes& left, const Lanes& right) noexcept {
    return made([&](Part& part, std::size_t i) {
      part = Part(Ring(left.parts_[i]) - Ring(right.parts_[i]));
    });
  }

  friend Lanes operator*(const Lanes& left, const Lanes& right) noexcept {
    return made([&](Part& part, std::size_t i) {
      part = Part(Ring(left.parts_[i]) * Ring(right.parts_[i]));
    });
  }

  friend Lanes operator/(const Lanes& left, const Lanes& right) noexcept {
    return made([&](Part& part, std::size_t i) { part = Part(left.parts_[i] / right.parts_[i]); });
  }

  friend Lanes operator-(const Lanes& lanes) noexcept {
    return made([&](Part& part, std::size_t i) { part = Part(-Ring(lanes.parts_[i])); });
  }

  friend Lanes operator%(const Lanes& left, const Lanes& right) noexcept
    requires std::integral<T>
  {
    return left - (left / right * right);
  }

  friend Lanes operator~(const Lanes& lanes) noexcept
    requires std::integral<T>
  {
    return lanes ^ -1;
  }

  friend Lanes operator&(const Lanes& left, const Lanes& right) noexcept
    requires std::integral<T>
  {
    return made([&](Part& part, std::size_t i) { part = Part(left.parts_[i] & right.parts_[i]); });
  }

  friend Lanes operator|(const Lanes& left, const Lanes& right) noexcept
    requires std::integral<T>
  {
    return made([&](Part& part, std::size_t i) { part = Part(left.parts_[i] | right.parts_[i]); });
  }

  friend Lanes operator^(const Lanes& left, const Lanes& right) noexcept
    requires std::integral<T>
  {
    return made([&](Part& part, std::size_t i) { part = Part(left.parts_[i] ^ right.parts_[i]); });
  }

  friend Lanes operator<<(const Lanes& lanes, int bits) noexcept
    requires std::integral<T>
  {
    return made([&](Part& part, std::size_t i) { part = Part(Ring(lanes.parts_[i]) << bits); });
  }

  friend Lanes operator>>(const Lanes& lanes, int bits) noexcept
    requires std::integral<T>
  {
    return made([&](Part& part, std::size_t i) { part = Part(lanes.parts_[i] >> bits); });
  }

  Lanes& operator+=(const Lanes& other) noexcept { return *this = *this + other; }
  Lanes& operator-=(const Lanes& other) noexcept { return *this = *this - other; }
  Lanes& operator*=(const Lanes& other) noexcept { return *this = *this * other; }
  Lanes& operator/=(const Lanes& other) noexcept { return *this = *this / other; }
  Lanes& operator%=(const Lanes& other) noexcept { return *this = *this % other; }
  Lanes& operator&=(const Lanes& other) noexcept { return *this = *this & other; }
  Lanes& operator|=(const Lanes& other) noexcept { return *this = *this | other; }
  Lanes& operator^=(const Lanes& other) noexcept { return *this = *this ^ other; }
  Lanes& operator<<=(int bits) noexcept { return *this = *this << bits; }
  Lanes& operator>>=(int bits) noexcept { return *this = *this >> bits; }

  // A comparison gives integers of T's size: -1 in the lanes where it holds, and 0 in the others.
  // They combine by `&`, `|`, `^` and `~`, and are for `select`.

  friend auto operator<(const Lanes& left, const Lanes& right) noexcept {
    return where([&](auto& part, std::size_t i) {
      detail::filters::store_truth(left.parts_[i] < right.parts_[i], part);
    });
  }

  friend auto operator<=(const Lanes& left, const Lanes& right) noexcept {
    return where([&](auto& part, std::size_t i) {
      detail::filters::store_truth(left.parts_[i] <= right.parts_[i], part);
    });
  }

  friend auto operator==(const Lanes& left, const Lanes& right) noexcept {
    return where([&](auto& part, std::size_t i) {
      detail::filters::store_truth(left.parts_[i] == right.parts_[i], part);
    });
  }

  friend auto operator!=(const Lanes& left, const Lanes& right) noexcept {
    return ~(left == right);
  }

  friend auto operator>(const Lanes& left, const Lanes& right) noexcept { return right < left; }
  friend auto operator>=(const Lanes& left, const Lanes& right) noexcept { return right <= left; }

  /// `then` in the lanes where a comparison holds, and `otherwise` in the others.
  template <std::signed_integral Condition>
  friend Lanes select(const Lanes<Condition, Shape>& condition, const Lanes& then,
                      const Lanes& otherwise) noexcept {
    return chosen(condition, then, otherwise);
  }

  friend Lanes min(const Lanes& left, const Lanes& right) noexcept {
    return made([&](Part& part, std::size_t i) {
      const Part first = left.parts_[i];
      const Part second = right.parts_[i];
      part = second < first ? second : first;
    });
  }

  friend Lanes max(const Lanes& left, const Lanes& right) noexcept {
    return made([&](Part& part, std::size_t i) {
      const Part first = left.parts_[i];
      const Part second = right.parts_[i];
      part = first < second ? second : first;
    });
  }

  friend Lanes abs(const Lanes& lanes) noexcept
    requires std::is_signed_v<T>
  {
    // Adding zero turns -0 into 0.
    return max(lanes, -lanes) + 0;
  }

  friend Lanes floor(const Lanes& lanes) noexcept
    requires std::floating_point<T>
  {
    // From this size on there are no fractions, so adding it rounds.
    constexpr T whole = 1 / std::numeric_limits<T>::epsilon();
    const Lanes shift = chosen(lanes < 0, -whole, whole);
    const Lanes nearest = (lanes + shift) - shift;
    const Lanes below = chosen(lanes < nearest, nearest - 1, nearest);
    return chosen((abs(lanes) < whole) & (below != lanes), below, lanes);
  }

 private:
  using Part = detail::filters::Part<T, Shape>;
  using Ring = detail::filters::Ring<T, Shape>;

  template <detail::filters::LaneNumber, class>
  friend class Lanes;

  template <detail::filters::LaneNumber To, class From, class AnyShape>
  friend Lanes<To, AnyShape> convert(const Lanes<From, AnyShape>& lanes) noexcept;

  template <class Function, class First, class... Others, class AnyShape>
  friend auto each_lane(Function function, const Lanes<First, AnyShape>& first,
                        const Lanes<Others, AnyShape>&... others);

  template <class Fill>
  void set(Fill fill) noexcept {
    detail::filters::for_each_part<Shape>([&](std::size_t i) { fill(parts_[i], i); });
  }

  template <class Fill>
  static Lanes made(Fill fill) noexcept {
    Lanes result;
    result.set(fill);
    return result;
  }

  template <class Fill>
  static auto where(Fill fill) noexcept {
    return Lanes<detail::filters::Truth<T>, Shape>::made(fill);
  }

  template <class Condition>
  static Lanes chosen(const Lanes<Condition, Shape>& condition, const Lanes& then,
                      const Lanes& otherwise) noexcept {
    return made([&](Part& part, std::size_t i) {
      detail::filters::Part<detail::filters::Truth<T>, Shape> holds{};
      detail::filters::convert_part<Shape, Condition, detail::filters::Truth<T>>(
          condition.parts_[i], holds);
      part = holds != 0 ? then.parts_[i] : otherwise.parts_[i];
    });
  }

  T lane(std::size_t number) const noexcept {
    T value{};
    std::memcpy(&value, reinterpret_cast<const std::byte*>(&parts_) + (number * sizeof(T)),
                sizeof(T));
    return value;
  }

  // Without AVX among its flags, g++ would align a wide part as a narrow one.
  alignas(sizeof(Part)) std::array<Part, Shape::parts> parts_;
};

/// For two plain numbers.
template <std::signed_integral Condition, class Shape, detail::filters::LaneNumber T>
Lanes<T, Shape> select(const Lanes<Condition, Shape>& condition, T then, T otherwise) noexcept {
  return select(condition, Lanes<T, Shape>(then), Lanes<T, Shape>(otherwise));
}

/// A `static_cast` in each lane. As there, a fraction must fit the integer that it becomes.
template <detail::filters::LaneNumber To, class From, class Shape>
Lanes<To, Shape> convert(const Lanes<From, Shape>& lanes) noexcept {
  return Lanes<To, Shape>::made([&](auto& part, std::size_t i) {
    detail::filters::convert_part<Shape, From, To>(lanes.parts_[i], part);
  });
}

/// Calls `function` with the plain numbers of each lane in turn, and returns the lanes of its
/// results. It is for what has no vector form, such as `std::atan` or a table.
template <class Function, class First, class... Others, class Shape>
auto each_lane(Function function, const Lanes<First, Shape>& first,
               const Lanes<Others, Shape>&... others) {
  using Result = std::remove_cvref_t<std::invoke_result_t<Function&, First, Others...>>;
  std::array<Result, Shape::parts * Shape::width> results{};
  for (std::size_t lane = 0; lane < results.size(); ++lane) {
    results[lane] = std::invoke(function, first.lane(lane), others.lane(lane)...);
  }
  return Lanes<Result, Shape>::made([&](auto& part, std::size_t i) {
    std::memcpy(&part, &results[i * Shape::width], sizeof part);
  });
}

template <std::floating_point T, class Shape>
Lanes<T, Shape> sqrt(const Lanes<T, Shape>& lanes) {
  return each_lane([](T number) { return std::sqrt(number); }, lanes);
}

}  // namespace tagflow::filters
