#pragma once

// The types and functions that a kernel's C++ blocks have without qualification.

#include <tagflow/skeletons/fields/array.hpp>

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <string>
#include <type_traits>

namespace tagflow::kernel_language {

using int8 = std::int8_t;
using int16 = std::int16_t;
using int32 = std::int32_t;
using int64 = std::int64_t;
using uint8 = std::uint8_t;
using uint16 = std::uint16_t;
using uint32 = std::uint32_t;
using uint64 = std::uint64_t;
using float32 = float;
using float64 = double;
using std::string;

/// An integer, or an enum's constant.
template <class T>
concept WholeNumber = std::integral<T> || std::is_enum_v<T>;

/// Throws std::out_of_range outside the extents.
template <class T, std::size_t count, WholeNumber... Indices>
  requires(sizeof...(Indices) == count)
T get(const fields::Array<T, count>& array, Indices... indices) {
  return array(static_cast<int64>(indices)...);
}

/// Writes an element that is there. Throws std::out_of_range outside the extents.
template <class T, std::size_t count, class Value = T, WholeNumber... Indices>
  requires(sizeof...(Indices) == count && std::constructible_from<T, Value>)
void puts(fields::Array<T, count>& array, Value value, Indices... indices) {
  array.at(static_cast<int64>(indices)...) = static_cast<T>(value);
}

/// Writes an element, and first grows the array to have it. Throws std::out_of_range below 0.
template <class T, std::size_t count, class Value = T, WholeNumber... Indices>
  requires(sizeof...(Indices) == count && std::constructible_from<T, Value>)
void put(fields::Array<T, count>& array, Value value, Indices... indices) {
  array.put(static_cast<T>(value), static_cast<int64>(indices)...);
}

/// Adds an element to a set, or to the end of an array.
template <class T, class Value = T>
  requires std::constructible_from<T, Value>
void insert(fields::Array<T, 1>& set, Value value) {
  set.push_back(static_cast<T>(value));
}

/// Elements keep their positions, and new ones are zeros.
template <class T, std::size_t count, WholeNumber... Extents>
  requires(sizeof...(Extents) == count)
void resize(fields::Array<T, count>& array, Extents... extents) {
  array.resize(static_cast<int64>(extents)...);
}

/// Throws std::out_of_range on a dimension that the array lacks.
template <class T, std::size_t count, WholeNumber Dimension = int>
int64 extent(const fields::Array<T, count>& array, Dimension dimension = 0) {
  return array.extent(static_cast<std::size_t>(dimension));
}

template <class T, std::size_t count>
constexpr int dimensions(const fields::Array<T, count>& /*array*/) {
  return count;
}

template <fields::Element T>
constexpr int dimensions(const T& /*element*/) {
  return 0;
}

// In a block, an age or an index variable is its value already.

constexpr int64 age(int64 variable) {
  return variable;
}

constexpr int64 index(int64 variable) {
  return variable;
}

}  // namespace tagflow::kernel_language
