#pragma once

#include <tagflow/graph/tag.hpp>

#include <cstdint>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>

namespace tagflow {

namespace detail {

/// Where an error arose, as far as it has a place.
struct ErrorOrigin {
  std::string node{};
  std::optional<Tag> tag{};
  std::optional<Rank> rank{};
  std::string reason{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, tag, rank, reason);
  }
};

}  // namespace detail

/// Why a program was refused, or why its run failed. A failed run throws the same Error on every
/// rank, and `what()` is a whole sentence for the user.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message) : Error(message, {.reason = message}) {}

  /// For the library's own use.
  Error(const std::string& message, detail::ErrorOrigin origin)
      : std::runtime_error(message),
        origin_(std::make_shared<const detail::ErrorOrigin>(std::move(origin))) {}

  /// The name of the node that failed; empty if no node did.
  const std::string& node() const noexcept { return origin_->node; }

  /// The tag at which it failed; none if it failed while being built or finished.
  const std::optional<Tag>& tag() const noexcept { return origin_->tag; }

  std::optional<Rank> rank() const noexcept { return origin_->rank; }

  /// The message without its place: what the kernel's own exception said.
  const std::string& reason() const noexcept { return origin_->reason; }

 private:
  // Shared, because copying an exception must not throw.
  std::shared_ptr<const detail::ErrorOrigin> origin_;
};

/// A wrong flag or option. `run_main` exits with status 2 on it.
class UsageError : public Error {
 public:
  explicit UsageError(const std::string& message) : Error(message) {}
};

/// A `call` was cancelled before it had a result, or a run was started after a signal.
class CancelledError : public Error {
 public:
  CancelledError() : Error("the run was cancelled before it had a result") {}
};

namespace detail {

/// From a kernel that stands for several of the user's steps. The run's Error names this origin in
/// place of the kernel's own node and tag.
struct NestedFailure {
  ErrorOrigin origin;
};

/// What a kernel has thrown inside `recover`, on its way to the handler.
struct Mishap {
  /// Of several at one item, the first by node and tag counts.
  std::uint32_t node = 0;
  std::string message{};
  ErrorOrigin origin{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(node, message, origin);
  }
};

/// A factory has failed. That is no item's fault, so nothing recovers from it.
class SetupError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// What the exception that is being handled says. Call it only inside a `catch` block.
std::string current_exception_message();

}  // namespace detail

}  // namespace tagflow
