#pragma once

#include <tagflow/graph/firing.hpp>
#include <tagflow/kernel_language/detail/kept_state.hpp>
#include <tagflow/skeletons/stream/factory.hpp>

#include <coroutine>
#include <cstdint>
#include <exception>
#include <functional>
#include <stdexcept>
#include <utility>

namespace tagflow::detail::p2g {

/// The body of a kernel that holds state. It owns a coroutine, which declares that state, yields
/// the function that instances call, and goes on from there when the run ends.
template <class... Arguments>
class Stateful {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming): the name that C++ looks for.
  struct promise_type {
    /// What `co_yield` waits on. It gives the firing in which the run ends.
    struct Pause : std::suspend_always {
      Firing& await_resume() const noexcept { return *promise->last_firing; }

      promise_type* promise;
    };

    Stateful get_return_object() { return Stateful(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() noexcept { return {}; }
    std::suspend_always final_suspend() noexcept { return {}; }
    void return_void() noexcept {}
    void unhandled_exception() noexcept { failure = std::current_exception(); }

    template <class Body>
    Pause yield_value(const Body& yielded) {
      body = std::cref(yielded);
      return {{}, this};
    }

    std::suspend_never yield_value(const KeptState& yielded) noexcept {
      state = &yielded;
      return {};
    }

    std::function<void(Arguments...)> body;
    /// Null if the compiler could not tell its variables.
    const KeptState* state = nullptr;
    std::exception_ptr failure;
    Firing* last_firing = nullptr;
  };

  Stateful(Stateful&& other) noexcept : coroutine_(std::exchange(other.coroutine_, nullptr)) {}
  Stateful& operator=(Stateful&&) = delete;

  ~Stateful() {
    if (coroutine_) {
      coroutine_.destroy();
    }
  }

  /// Makes the state. Throws what its constructors throw.
  void open() { resume(); }

  void operator()(Arguments... arguments) {
    coroutine_.promise().body(std::forward<Arguments>(arguments)...);
  }

  std::uint64_t identity() const { return state().identity(); }
  void save(ParcelWriter& writer) const { state().save(writer); }
  void load(ParcelReader& reader) { state().load(reader); }

  void finish(Firing& firing) {
    coroutine_.promise().last_firing = &firing;
    resume();
  }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Stateful(Handle coroutine) noexcept : coroutine_(coroutine) {}

  const KeptState& state() const {
    if (coroutine_.promise().state == nullptr) {
      throw std::runtime_error(
          "a checkpoint cannot save its state; give each variable a declaration of its own, with "
          "= or braces");
    }
    return *coroutine_.promise().state;
  }

  void resume() {
    coroutine_.resume();
    if (coroutine_.promise().failure) {
      std::rethrow_exception(coroutine_.promise().failure);
    }
  }

  Handle coroutine_;
};

/// Stands for the body that `begin` makes, on the kernel's rank alone.
template <class... Arguments>
auto with_state(Stateful<Arguments...> (*begin)()) {
  return deferred([begin] {
    Stateful<Arguments...> body = begin();
    body.open();
    return body;
  });
}

}  // namespace tagflow::detail::p2g
