#include "model/numbers.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <concepts>
#include <limits>
#include <stdexcept>

namespace tagflow::opencl::detail {
namespace {

template <DeviceElement T>
bool can_hold(double number) {
  using Limits = std::numeric_limits<T>;
  if constexpr (std::floating_point<T>) {
    return !std::isfinite(number) || std::abs(number) <= Limits::max();
  } else {
    return number == std::trunc(number) && number >= static_cast<double>(Limits::min()) &&
           number < std::ldexp(1.0, Limits::digits);
  }
}

template <DeviceElement T>
T to_element(double number, std::string_view subject) {
  if (!can_hold<T>(number)) {
    throw std::runtime_error(fmt::format("\"{}\" has the value {}, which the type {} cannot hold",
                                         subject, number, to_string(element_type_of<T>)));
  }
  return static_cast<T>(number);
}

}  // namespace

Buffer to_elements(std::span<const double> numbers, ElementType type, std::string_view subject) {
  return visit_element(type, [&]<DeviceElement T>(T /*element*/) {
    Buffer elements(numbers.size() * sizeof(T));
    std::ranges::transform(numbers, elements.edit<T>().begin(),
                           [subject](double number) { return to_element<T>(number, subject); });
    return elements;
  });
}

Buffer repeated(double number, std::size_t count, ElementType type, std::string_view subject) {
  return visit_element(type, [&]<DeviceElement T>(T /*element*/) {
    Buffer elements(count * sizeof(T));
    std::fill_n(elements.edit<T>().data(), count, to_element<T>(number, subject));
    return elements;
  });
}

}  // namespace tagflow::opencl::detail
