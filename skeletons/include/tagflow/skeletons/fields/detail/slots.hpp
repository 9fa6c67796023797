#pragma once

// A slot gives a kernel's body one of its arguments, for each instance of a row. All of it is meant
// to be inlined into one loop, which the compiler may then vectorise.

#include <tagflow/skeletons/fields/array.hpp>
#include <tagflow/skeletons/fields/detail/row.hpp>
#include <tagflow/skeletons/fields/field.hpp>
#include <tagflow/skeletons/fields/store.hpp>

#include <cstddef>
#include <cstring>
#include <type_traits>
#include <utility>

namespace tagflow::detail {

/// Which of the array's dimensions a selection's value has in place `side`; beyond all if none.
constexpr std::size_t kept_dimension(const Form& form, std::size_t side) {
  for (std::size_t dimension = 0; dimension < form.dimensions; ++dimension) {
    if (form.widths[dimension] != Form::point && side-- == 0) {
      return dimension;
    }
  }
  return most_dimensions;
}

template <class T, Form form, std::size_t number>
class FetchSlot {
  using Fetched = typename fields::Selection<T, form>::Value;

 public:
  /// A struct may be large, and is read in place.
  using Argument =
      std::conditional_t<kept_dimensions(form) == 0 && std::is_class_v<T>, const T&, Fetched>;
  static constexpr bool may_be_vectorised = true;

  explicit FetchSlot(const Row& row) : lane_(row.fetches[number]) {}

  template <bool is_dense>
  Argument open(Coordinate instance) const {
    const Coordinate step = is_dense ? Coordinate{form.subscripts > 0} : lane_.step;
    const T* first = reinterpret_cast<const T*>(lane_.first) + (instance * step);
    if constexpr (kept_dimensions(form) == 0) {
      return *first;
    } else {
      return ArrayAccess::wrap<Argument>(
          {.first = reinterpret_cast<std::byte*>(const_cast<T*>(first)),
           .extents = {extent<0>(), extent<1>(), extent<2>(), extent<3>()},
           .strides = {stride<0>(), stride<1>(), stride<2>(), stride<3>()}});
    }
  }

  static std::byte* target() { return nullptr; }

  template <bool is_dense>
  void close(Coordinate /*instance*/, std::byte* /*target*/) const {}

 private:
  template <std::size_t side>
  Coordinate extent() const {
    constexpr std::size_t dimension = kept_dimension(form, side);
    if constexpr (dimension == most_dimensions) {
      return 1;
    } else if constexpr (form.widths[dimension] > 0) {
      return form.widths[dimension];
    } else {
      return lane_.extents[dimension];
    }
  }

  template <std::size_t side>
  Coordinate stride() const {
    constexpr std::size_t dimension = kept_dimension(form, side);
    if constexpr (dimension + 1 >= form.dimensions) {
      return 1;
    } else {
      return lane_.strides[dimension];
    }
  }

  FetchLane lane_;
};

template <class T, Form form, std::size_t number, bool has_choice>
class StoreSlot {
  using Stored = typename fields::Selection<T, form>::Value;
  static constexpr std::size_t dimensions = kept_dimensions(form);
  static constexpr bool is_element = dimensions == 0;

 public:
  using Argument = std::conditional_t<has_choice, fields::Store<Stored>, Stored>&;
  static constexpr bool may_be_vectorised = is_element;

  explicit StoreSlot(const Row& row) : lane_(row.stores[number]) {}

  template <bool is_dense>
  Argument open(Coordinate /*instance*/) {
    if constexpr (is_element) {
      local_ = {};
    } else if constexpr (has_choice) {
      StoreAccess::choice(local_) = Choice::left_out;
    } else {
      clear(ArrayAccess::raw(local_));
    }
    return local_;
  }

  /// Where the row's first element goes.
  std::byte* target() const { return lane_.first; }

  template <bool is_dense>
  void close(Coordinate instance, std::byte* target) {
    if constexpr (!has_choice) {
      write<is_dense>(instance, target, local_);
    } else {
      const Choice choice = StoreAccess::choice(local_);
      lane_.choices[instance] = choice;
      if (choice != Choice::left_out) {
        write<is_dense>(instance, target, StoreAccess::value(local_));
      }
    }
  }

 private:
  /// As most are: they then need no more than a `memset` and a `memcpy` for each instance.
  bool fills_stretch(const RawArray& raw) const {
    bool fills = lane_.first != nullptr && is_compact(raw, dimensions);
    for (std::size_t side = 0; side < dimensions; ++side) {
      fills = fills && raw.extents[side] == lane_.extents[side];
    }
    return fills;
  }

  std::size_t stretch_bytes() const { return element_count(lane_.extents, dimensions) * sizeof(T); }

  void clear(RawArray& raw) const {
    if (raw.is_writable && fills_stretch(raw)) {
      std::memset(raw.first, 0, stretch_bytes());
    } else {
      raw = reset_array(raw, lane_.extents, sizeof(T));
    }
  }

  template <bool is_dense>
  void write(Coordinate instance, std::byte* target, Stored& stored) const {
    if constexpr (is_element) {
      reinterpret_cast<T*>(target)[instance * (is_dense ? 1 : lane_.step)] = stored;
    } else if (RawArray& raw = ArrayAccess::raw(stored); fills_stretch(raw)) {
      std::memcpy(reinterpret_cast<T*>(target) + (instance * lane_.step), raw.first,
                  stretch_bytes());
    } else {
      harvest(*lane_.harvester, instance, raw);
    }
  }

  StoreLane lane_;
  std::remove_reference_t<Argument> local_{};
};

/// The item of a stream, which other nodes may read too.
template <class Item>
class ItemSlot {
 public:
  using Argument = const Item&;
  static constexpr bool may_be_vectorised = false;

  explicit ItemSlot(const Row& row) : item_(row.task.item.read<Item>()) {}

  template <bool is_dense>
  Argument open(Coordinate /*instance*/) const {
    return item_;
  }

  static std::byte* target() { return nullptr; }

  template <bool is_dense>
  void close(Coordinate /*instance*/, std::byte* /*target*/) const {}

 private:
  const Item& item_;
};

}  // namespace tagflow::detail
