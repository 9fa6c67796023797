#pragma once

#include <tagflow/graph/tag.hpp>

#include <chrono>
#include <concepts>
#include <cstddef>
#include <functional>
#include <optional>
#include <stop_token>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <utility>

namespace tagflow {

/// A kernel's view of the instruction that it is running: its optional last parameter.
/// Valid only during that call, and only on the thread that made it. Only the interpreter
/// implements this class; it will gain members.
class Firing {
 public:
  Firing(const Firing&) = delete;
  Firing& operator=(const Firing&) = delete;

  virtual Age age() const noexcept = 0;

  /// The whole tag. It is built on request, so prefer `age()` in a hot kernel.
  virtual Tag tag() const = 0;

  virtual Rank rank() const noexcept = 0;

  /// The number of the thread on this rank. Standby threads come after the workers.
  virtual int worker() const noexcept = 0;

  /// Requested once the run is cancelled, or this stream has failed or is no longer read. A source
  /// that waits for input should then return nothing. Other kernels may ignore it: ages in flight
  /// are meant to finish.
  virtual std::stop_token stop_token() const noexcept = 0;

  /// Until this age's deadline, or the end of the budget that this call is under, whichever is
  /// first. Negative once that has passed, and `nanoseconds::max()` if there is neither.
  virtual std::chrono::nanoseconds time_left() const noexcept = 0;
  /// False once nobody will use this call's result, so that it may as well return anything now: its
  /// age has missed a firm deadline or follows a failure, or its side of a `deadline` has lost.
  virtual bool is_wanted() const noexcept = 0;

  /// Waits while the worker fires other instructions, which share its `thread_local`s and `errno`.
  template <class Rep, class Period>
  void sleep_for(std::chrono::duration<Rep, Period> duration) {
    pause(std::chrono::ceil<std::chrono::steady_clock::duration>(duration));
  }

  void sleep_until(std::chrono::steady_clock::time_point time) {
    pause(time - std::chrono::steady_clock::now());
  }

  /// Makes a call that blocks on another thread, and meanwhile waits as `sleep_for` does. Returns
  /// what it returns, and throws what it throws. The call must not use this Firing.
  template <std::invocable Call>
  std::invoke_result_t<Call> hand_off(Call&& call) {
    using Result = std::invoke_result_t<Call>;
    if constexpr (std::is_void_v<Result>) {
      call_and_rethrow([&call] { std::forward<Call>(call)(); });
    } else {
      // A tuple can hold a reference too.
      std::optional<std::tuple<Result>> result;
      call_and_rethrow([&] { result.emplace(std::forward<Call>(call)()); });
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the call has returned.
      return std::get<0>(std::move(*result));
    }
  }

  /// Waits in the same way for a `std::future` or a `std::shared_future`, and returns its `get()`.
  template <class Future>
    requires requires(Future& future) { future.wait_for(std::chrono::seconds()); }
  auto wait(Future&& future) {
    const auto status = future.wait_for(std::chrono::seconds::zero());
    if (status != decltype(status)::ready) {
      hand_off([&future] { future.wait(); });
    }
    return future.get();
  }

  /// Whether the run is being traced. If not, `span` does nothing.
  virtual bool is_traced() const noexcept = 0;

  /// Names this firing, as by the file that it works on: in the trace, and in the message of a
  /// crash. The last label counts, up to 1,024 bytes of it.
  virtual void label(std::string_view text) = 0;

  /// A part of a firing, which ends when this is destroyed. It must not outlive the call.
  class [[nodiscard]] Span {
   public:
    Span(const Span&) = delete;
    Span& operator=(const Span&) = delete;
    ~Span() { firing_.end_span(number_); }

   private:
    friend Firing;
    Span(Firing& firing, std::size_t number) : firing_(firing), number_(number) {}

    Firing& firing_;
    std::size_t number_;
  };

  /// Marks a part of this firing in the trace: `const auto parsing = firing.span("parse");`.
  /// Spans may nest. A firing keeps its first 4,096 spans and waits.
  Span span(std::string_view name) { return {*this, begin_span(name)}; }

 protected:
  Firing() = default;
  ~Firing() = default;

 private:
  void call_and_rethrow(const std::function<void()>& call);

  virtual void pause(std::chrono::steady_clock::duration duration) = 0;
  virtual void call_elsewhere(const std::function<void()>& call) = 0;
  virtual std::size_t begin_span(std::string_view name) = 0;
  virtual void end_span(std::size_t number) noexcept = 0;
};

}  // namespace tagflow
