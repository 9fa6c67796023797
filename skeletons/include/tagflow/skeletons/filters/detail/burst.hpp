#pragma once

#include <tagflow/skeletons/filters/portal.hpp>

#include <cstddef>
#include <memory>
#include <span>

namespace tagflow::detail::filters {

/// Where a filter's firings read and write, and how much.
struct BurstShape {
  std::size_t firings = 0;
  const std::byte* input = nullptr;
  std::byte* output = nullptr;
  /// The items that one firing may look at, and those that it has room for.
  std::size_t window = 0;
  std::size_t room = 0;
  /// A dynamic rate is a number that no firing can match. There is then only one firing.
  std::size_t pop = 0;
  std::size_t push = 0;
};

/// Consecutive firings of one filter. Typed code loops over them, and calls on the compiled engine
/// only for what is rare.
class Burst {
 public:
  Burst(const Burst&) = delete;
  Burst& operator=(const Burst&) = delete;

  const BurstShape& shape() const noexcept { return shape_; }

  /// Says that so many firings are done.
  void count(std::size_t firings) noexcept { done_ = firings; }
  std::size_t done() const noexcept { return done_; }

  /// For a firing that has not popped and pushed as the shape says. Throws unless those rates are
  /// dynamic.
  virtual void settle(std::size_t popped, std::size_t pushed) = 0;

  /// For a firing that is out of room. Moves what it has `pushed` to more room, and returns all of
  /// that. Throws unless its push rate is dynamic.
  virtual std::span<std::byte> grow(std::size_t pushed) = 0;

  virtual void send(const PortalName& portal, std::shared_ptr<const void> message) = 0;

 protected:
  explicit Burst(const BurstShape& shape) : shape_(shape) {}
  ~Burst() = default;

 private:
  BurstShape shape_;
  std::size_t done_ = 0;
};

/// Leaves a firing that has asked for more input than it can see: for `index` after `popped` items.
[[noreturn]] void run_out_of_input(std::size_t popped, std::size_t index);
/// Leaves a firing that has filled its room.
[[noreturn]] void run_out_of_room(std::size_t room);

}  // namespace tagflow::detail::filters
