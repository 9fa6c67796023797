#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tagflow::opencl {

/// What an array holds. In OpenCL C these are char, uchar, short, ushort, int, uint, long, ulong,
/// float and double.
enum class ElementType : std::uint8_t {
  int8,
  uint8,
  int16,
  uint16,
  int32,
  uint32,
  int64,
  uint64,
  float32,
  float64,
};

namespace detail {

/// In the order of ElementType.
using Elements = std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t,
                            std::uint32_t, std::int64_t, std::uint64_t, float, double>;

inline constexpr std::size_t element_types = std::tuple_size_v<Elements>;

/// `element_types` if T is none of them.
template <class T, std::size_t number = 0>
constexpr std::size_t number_of_element() {
  if constexpr (number == element_types) {
    return number;
  } else if constexpr (std::same_as<T, std::tuple_element_t<number, Elements>>) {
    return number;
  } else {
    return number_of_element<T, number + 1>();
  }
}

template <std::size_t number, class Visitor>
decltype(auto) visit_element_from(ElementType type, Visitor& visitor) {
  if constexpr (number + 1 < element_types) {
    if (static_cast<std::size_t>(type) != number) {
      return visit_element_from<number + 1>(type, visitor);
    }
  }
  return visitor(std::tuple_element_t<number, Elements>());
}

}  // namespace detail

/// `float`, `double`, or an integer of fixed width.
template <class T>
concept DeviceElement = (detail::number_of_element<T>() < detail::element_types);

template <DeviceElement T>
inline constexpr auto element_type_of = static_cast<ElementType>(detail::number_of_element<T>());

/// Returns `visitor(T())`, where T is the C++ type for `type`.
template <class Visitor>
decltype(auto) visit_element(ElementType type, Visitor visitor) {
  return detail::visit_element_from<0>(type, visitor);
}

inline std::size_t element_bytes(ElementType type) {
  return visit_element(type, [](auto element) { return sizeof element; });
}

/// As OpenCL C spells it.
std::string_view to_string(ElementType type);
std::optional<ElementType> element_type_named(std::string_view name);

}  // namespace tagflow::opencl
