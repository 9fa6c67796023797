#pragma once

// How a user's function is called.

#include <tagflow/graph/firing.hpp>
#include <tagflow/graph/node.hpp>
#include <tagflow/graph/sendable.hpp>

#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tagflow::detail {

/// Can be called with these arguments, and maybe a Firing& after them.
template <class Function, class... Arguments>
concept KernelFunction =
    std::invocable<Function&, Arguments...> || std::invocable<Function&, Arguments..., Firing&>;

template <class Function, class... Arguments>
decltype(auto) call_function(Function& function, Firing& firing, Arguments&&... arguments) {
  if constexpr (std::invocable<Function&, Arguments...>) {
    return std::invoke(function, std::forward<Arguments>(arguments)...);
  } else {
    return std::invoke(function, std::forward<Arguments>(arguments)..., firing);
  }
}

template <class Function, class... Arguments>
using ResultOf = std::remove_cvref_t<decltype(call_function(
    std::declval<Function&>(), std::declval<Firing&>(), std::declval<Arguments>()...))>;

template <class Function, class Item>
concept Predicate = KernelFunction<Function, const Item&> &&
                    std::constructible_from<bool, ResultOf<Function, const Item&>>;

template <class Function, class... Arguments>
concept GivesVector = KernelFunction<Function, Arguments...> &&
                      InstanceOf<ResultOf<Function, Arguments...>, std::vector>;

template <class Function, class... Arguments>
concept GivesValue =
    KernelFunction<Function, Arguments...> && !std::is_void_v<ResultOf<Function, Arguments...>>;

// The parameters of a function that is neither generic nor overloaded.

template <class Result, class... Parameters>
std::tuple<Parameters...>* parameters_of(Result (*)(Parameters...));

template <class Result, class Class, class... Parameters>
std::tuple<Parameters...>* parameters_of_member(Result (Class::*)(Parameters...));

template <class Result, class Class, class... Parameters>
std::tuple<Parameters...>* parameters_of_member(Result (Class::*)(Parameters...) const);

template <class Function>
auto parameters_of(const Function&) -> decltype(parameters_of_member(&Function::operator()));

template <class Function, std::size_t number>
using Parameter = std::remove_cvref_t<std::tuple_element_t<
    number, std::remove_pointer_t<decltype(parameters_of(std::declval<Function&>()))>>>;

/// The function asks for an item that may be absent, by spelling that parameter as an optional.
template <class Function, std::size_t number, class In>
concept TakesAbsent = requires(Function& function) { parameters_of(function); } &&
                      InstanceOf<Parameter<Function, number>, std::optional> &&
                      !InstanceOf<std::remove_const_t<In>, std::optional>;

/// What to pass as the parameter of this `number`, for a token of type `In`.
template <class Function, std::size_t number, class In>
decltype(auto) argument_from(Value& token) {
  if constexpr (TakesAbsent<Function, number, In>) {
    using Optional = Parameter<Function, number>;
    return token.has_value() ? Optional(token.take<In>()) : Optional();
  } else {
    return token.take<In>();
  }
}

/// Fails to compile, with the reason, unless `Function` can take items of these types.
template <class Function, class... Ins>
constexpr bool check_takes() {
  constexpr bool fits = KernelFunction<Function, Ins...>;
  if constexpr (!fits) {
    constexpr bool fits_if_mutable = KernelFunction<std::remove_const_t<Function>, Ins...>;
    constexpr bool fits_if_moved = KernelFunction<Function, std::remove_const_t<Ins>...>;
    static_assert(!fits_if_mutable,
                  "tagflow: a function inside a farm, scm or loop runs concurrently, so it must be "
                  "callable as const; remove `mutable`, or use per_worker");
    static_assert(!fits_if_moved,
                  "tagflow: others may read this stream too, so the function must take its items "
                  "by const reference; or else std::move the stream");
    static_assert(fits_if_mutable || fits_if_moved,
                  "tagflow: this function cannot take what the step before it gives, by value or "
                  "by const reference");
  }
  return fits;
}

}  // namespace tagflow::detail
