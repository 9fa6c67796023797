#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/interpreter/shared_cell.hpp>
#include <tagflow/skeletons/stream/factory.hpp>

#include <concepts>
#include <functional>
#include <memory>
#include <type_traits>
#include <utility>

namespace tagflow {

/// A handle on a constant that has rank 0's value on every rank. Functions capture it.
template <class T>
class Shared {
 public:
  static_assert(sendable<T>, "tagflow: a shared value must be sendable");

  /// For the library's own use; see `shared`.
  explicit Shared(std::function<detail::Value()> make)
      : cell_(std::make_shared<detail::SharedCell>(
            detail::SharedCell{&detail::value_type_of<T>, std::move(make), {}})) {
    detail::await_delivery(cell_);
  }

  /// Throws Error if no run has started since the value was shared, or it could not be delivered.
  const T& operator*() const {
    if (!cell_->value.has_value()) {
      throw Error("a shared value cannot be read before a run has delivered it");
    }
    return cell_->value.read<T>();
  }

  const T* operator->() const { return &**this; }

 private:
  std::shared_ptr<detail::SharedCell> cell_;
};

/// Gives all instructions rank 0's `value`. The next run to start sends it to each rank, once, and
/// that `start` waits for it. So every rank must share the same types in the same order; what the
/// others pass is ignored.
template <class T>
Shared<T> shared(T value) {
  const auto held = std::make_shared<detail::Value>(detail::Value::of(std::move(value)));
  return Shared<T>([held] { return held->share(); });
}

/// As `shared(deferred(load))`: only rank 0 calls `load()`, whose exception fails that run.
template <std::copy_constructible Load>
Shared<std::invoke_result_t<Load&>> shared(detail::Factory<detail::Sharing::node, Load> factory) {
  return Shared<std::invoke_result_t<Load&>>(
      [load = std::move(factory.make)]() mutable { return detail::Value::of(load()); });
}

}  // namespace tagflow
