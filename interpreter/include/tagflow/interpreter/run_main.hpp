#pragma once

#include <tagflow/interpreter/options.hpp>
#include <tagflow/interpreter/runtime.hpp>

#include <concepts>
#include <functional>
#include <type_traits>

namespace tagflow {

/// A program's main function: it takes the runtime, and returns nothing or an exit status.
template <class Body>
concept MainBody =
    std::invocable<Body&, Runtime&> && (std::is_void_v<std::invoke_result_t<Body&, Runtime&>> ||
                                        std::same_as<std::invoke_result_t<Body&, Runtime&>, int>);

namespace detail {

int run_main_body(const std::function<int(Runtime&)>& body, const Options& options);
/// Spares the user's compiler the making of an Options.
int run_main_body(const std::function<int(Runtime&)>& body);

template <MainBody Body>
auto giving_status(Body& body) {
  return [&body](Runtime& runtime) {
    if constexpr (std::is_void_v<std::invoke_result_t<Body&, Runtime&>>) {
      std::invoke(body, runtime);
      return 0;
    } else {
      return std::invoke(body, runtime);
    }
  };
}

}  // namespace detail

/// Makes a runtime, calls `body` with it on every rank, and returns the status for `main`.
///
/// An exception that leaves `body` on any rank is printed once, and gives every rank status 1, or
/// 2 for a UsageError. During a run, SIGINT or SIGTERM cancels it, any later run throws
/// CancelledError, and the status is 128 plus the signal's number. A second signal ends the
/// process. The time limit acts in the same way, with status 75. SIGUSR1 prints what the run is
/// doing, and a crash inside a kernel says which.
template <MainBody Body>
int run_main(int /*argc*/, char** /*argv*/, const Options& options, Body body) {
  return detail::run_main_body(detail::giving_status(body), options);
}

template <MainBody Body>
int run_main(int /*argc*/, char** /*argv*/, Body body) {
  return detail::run_main_body(detail::giving_status(body));
}

}  // namespace tagflow
