#pragma once

#include <fmt/core.h>

#include <concepts>
#include <stdexcept>
#include <string_view>

namespace tagflow::opencl::detail {

/// Calls `action`, and puts its subject, as in `kernel "fir": `, before the message of any failure.
template <class Failure = std::runtime_error>
decltype(auto) about(std::string_view kind, std::string_view name,
                     const std::invocable auto& action) {
  try {
    return action();
  } catch (const std::runtime_error& error) {
    throw Failure(fmt::format("{} \"{}\": {}", kind, name, error.what()));
  }
}

template <class... Arguments>
[[noreturn]] void refuse(fmt::format_string<Arguments...> format, Arguments&&... arguments) {
  throw std::runtime_error(fmt::format(format, std::forward<Arguments>(arguments)...));
}

}  // namespace tagflow::opencl::detail
