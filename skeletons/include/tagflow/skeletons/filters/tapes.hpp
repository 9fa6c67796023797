#pragma once

// The two parameters of a filter's function. They are valid only during that call.

#include <tagflow/skeletons/filters/detail/burst.hpp>
#include <tagflow/skeletons/filters/portal.hpp>

#include <concepts>
#include <cstddef>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>

namespace tagflow {

namespace detail::filters {

template <class T>
concept InLanes = requires { typename T::LaneShape; };

/// Numbers come by value, and other items by reference, which lasts to the end of the firing.
template <class T>
using Peeked = std::conditional_t<std::is_scalar_v<T> || InLanes<T>, T, const T&>;

template <class T>
using Popped = std::conditional_t<std::copy_constructible<T>, Peeked<T>, T>;

struct TapeAccess;

}  // namespace detail::filters

namespace filters {

/// What a firing reads. To go beyond the declared rates fails the run.
///
/// If the pop rate is dynamic and an item has not arrived, these functions leave the firing by an
/// exception that is no std::exception, and must be let through. The firing is undone and tried
/// again later.
template <class T>
class InputTape {
 public:
  InputTape(const InputTape&) = delete;
  InputTape& operator=(const InputTape&) = delete;

  /// Takes the next item.
  detail::filters::Popped<T> pop() {
    require(0);
    if constexpr (std::copy_constructible<T>) {
      return items_[popped_++];
    } else {
      return std::move(const_cast<T&>(items_[popped_++]));
    }
  }

  /// The item that `pop` would give after `index` others.
  template <std::integral Number>
  detail::filters::Peeked<T> peek(Number index) const {
    require(static_cast<std::size_t>(index));
    return items_[popped_ + static_cast<std::size_t>(index)];
  }

  /// The next `count` items, which stay where they are.
  template <std::integral Number>
  std::span<const T> view(Number count) const {
    if (count != 0) {
      require(static_cast<std::size_t>(count) - 1);
    }
    return {items_ + popped_, static_cast<std::size_t>(count)};
  }

  /// Pops `count` items and ignores them.
  template <std::integral Number>
  void skip(Number count) {
    popped_ += view(count).size();
  }

 private:
  friend detail::filters::TapeAccess;

  InputTape(const T* items, std::size_t visible) noexcept : items_(items), visible_(visible) {}

  void require(std::size_t index) const {
    if (index >= visible_ - popped_) [[unlikely]] {
      detail::filters::run_out_of_input(popped_, index);
    }
  }

  const T* items_;
  std::size_t visible_;
  std::size_t popped_ = 0;
};

/// What a firing writes. To push more or less than the declared rate fails the run.
template <class T>
class OutputTape {
 public:
  OutputTape(const OutputTape&) = delete;
  OutputTape& operator=(const OutputTape&) = delete;

  /// Only a firing that has failed still has items here.
  ~OutputTape() { std::destroy_n(items_, pushed_); }

  void push(T item) {
    if (pushed_ == room_) [[unlikely]] {
      make_room();
    }
    std::construct_at(items_ + pushed_, std::move(item));
    ++pushed_;
  }

  /// Sends a teleport message. The filter must have declared `sends(portal)`.
  template <class Message>
    requires(!detail::filters::InLanes<T>)
  void send(const Portal<Message>& portal, std::type_identity_t<Message> message) {
    burst_.send(portal.identity(), std::make_shared<const Message>(std::move(message)));
  }

 private:
  friend detail::filters::TapeAccess;

  OutputTape(T* items, std::size_t room, detail::filters::Burst& burst) noexcept
      : items_(items), room_(room), burst_(burst) {}

  void make_room() {
    if constexpr (detail::filters::InLanes<T>) {
      // A call that might return would keep the vectors out of their registers.
      detail::filters::run_out_of_room(room_);
    } else {
      const std::span<std::byte> room = burst_.grow(pushed_);
      items_ = reinterpret_cast<T*>(room.data());
      room_ = room.size() / sizeof(T);
    }
  }

  T* items_;
  std::size_t room_;
  std::size_t pushed_ = 0;
  detail::filters::Burst& burst_;
};

}  // namespace filters

namespace detail::filters {

/// The library's own way into the tapes.
struct TapeAccess {
  /// Calls `function` for each firing of `burst`.
  template <class In, class Out, class Function>
  static void fire(Function&& function, Burst& burst) {
    const BurstShape shape = burst.shape();
    for (std::size_t firing = 0; firing < shape.firings; ++firing) {
      InputTape<In> input(reinterpret_cast<const In*>(shape.input) + (firing * shape.pop),
                          shape.window);
      OutputTape<Out> output(reinterpret_cast<Out*>(shape.output) + (firing * shape.push),
                             shape.room, burst);
      function(input, output);
      if (input.popped_ != shape.pop || output.pushed_ != shape.push) [[unlikely]] {
        burst.settle(input.popped_, output.pushed_);
      }
      output.pushed_ = 0;
      burst.count(firing + 1);
    }
  }
};

}  // namespace detail::filters

}  // namespace tagflow
