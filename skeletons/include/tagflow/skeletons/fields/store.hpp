#pragma once

#include <cstdint>
#include <utility>

namespace tagflow {
namespace detail {

/// What an instance has done with a store.
enum class Choice : std::uint8_t { left_out, ordinary, final };

struct StoreAccess;

}  // namespace detail

namespace fields {

/// A store that an instance decides on. The last call counts, and with none nothing is stored.
template <class Value>
class Store {
 public:
  void set(Value value) { choose(std::move(value), detail::Choice::ordinary); }

  /// Also counts towards the field's Ending, and ends a source.
  void set_final(Value value) { choose(std::move(value), detail::Choice::final); }

 private:
  friend detail::StoreAccess;

  void choose(Value&& value, detail::Choice choice) {
    value_ = std::move(value);
    choice_ = choice;
  }

  Value value_{};
  detail::Choice choice_ = detail::Choice::left_out;
};

}  // namespace fields

/// The library's own way into a Store.
struct detail::StoreAccess {
  template <class Value>
  static Value& value(fields::Store<Value>& store) noexcept {
    return store.value_;
  }

  template <class Value>
  static Choice& choice(fields::Store<Value>& store) noexcept {
    return store.choice_;
  }
};

}  // namespace tagflow
