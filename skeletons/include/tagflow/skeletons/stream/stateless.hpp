#pragma once

#include <type_traits>
#include <utility>

namespace tagflow {
namespace detail {

/// It derives from the function, so that its parameters and its other members still show.
template <class Function>
struct Stateless : Function {
  explicit Stateless(Function function) : Function(std::move(function)) {}
};

template <class T>
inline constexpr bool is_declared_stateless = false;

template <class Function>
inline constexpr bool is_declared_stateless<Stateless<Function>> = true;

}  // namespace detail

/// Tells checkpoints that a serial lambda or function object carries nothing from one item to the
/// next: its captures are constants. A source must then make its items from `Firing::age()`.
template <class Function>
  requires std::is_class_v<Function> && (!std::is_final_v<Function>)
detail::Stateless<Function> stateless(Function function) {
  return detail::Stateless<Function>(std::move(function));
}

}  // namespace tagflow
