#pragma once

#include <tagflow/graph/shapes.hpp>
#include <tagflow/skeletons/fields/array.hpp>
#include <tagflow/skeletons/fields/terms.hpp>

#include <array>
#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <utility>
#include <vector>

namespace tagflow {
namespace detail {

/// What the compiler knows of a selection.
struct Form {
  /// The width of a subscript that is no range, and so drops its dimension.
  static constexpr std::int64_t point = -1;

  std::size_t dimensions = 0;
  std::size_t subscripts = 0;
  /// By dimension; 0 where it is not known.
  std::array<std::int64_t, most_dimensions> widths{};
};

constexpr Form with_subscript(Form form, std::int64_t width) {
  form.widths[form.subscripts++] = width;
  return form;
}

constexpr std::size_t kept_dimensions(const Form& form) {
  return form.dimensions - static_cast<std::size_t>(std::ranges::count(form.widths, Form::point));
}

template <class T, std::size_t dimensions>
struct Selected : std::type_identity<fields::Array<T, dimensions>> {};

template <class T>
struct Selected<T, 0> : std::type_identity<T> {};

/// An access as it was written: its variables have their own numbers, and no steps yet.
struct WrittenAccess {
  Access access{};
  std::size_t ages = 0;
};

WrittenAccess at_age(WrittenAccess written, fields::AgeTerm age);
WrittenAccess at_indices(WrittenAccess written, fields::IndexTerm first, std::int64_t width);

}  // namespace detail

namespace fields {

using Edge = detail::Edge;
using Ending = detail::Ending;

/// Stands for an extent that follows from what is stored.
inline constexpr std::int64_t growing = -1;

struct FieldOptions {
  /// One for each dimension; by default all are `growing`.
  std::vector<std::int64_t> extents{};
  /// 0 for a field that is written once, and 2 for one with nested ages.
  int ages = 1;
  /// When final stores make an age, the inner one if there are two, the field's last.
  Ending ending = Ending::none;
};

/// A part of a field, for a kernel to fetch or store: `cells(a + 1)[x]`. It takes the whole of each
/// dimension that it has no brackets for.
template <Element T, detail::Form form>
class Selection {
 public:
  /// What a kernel sees it as: a T, or an Array of the dimensions that are whole or have a range.
  using Value = typename detail::Selected<T, detail::kept_dimensions(form)>::type;

  /// For the library's own use, like `written`.
  explicit Selection(detail::WrittenAccess written) : written_(std::move(written)) {}
  const detail::WrittenAccess& written() const noexcept { return written_; }

  /// Throws Error if the field has no further age.
  Selection operator()(AgeTerm age) const
    requires(form.subscripts == 0)
  {
    return Selection(detail::at_age(written_, age));
  }

  auto operator[](IndexTerm index) const
    requires(form.subscripts < form.dimensions)
  {
    return Selection<T, detail::with_subscript(form, detail::Form::point)>(
        detail::at_indices(written_, index, 1));
  }

  template <std::int64_t width>
    requires(form.subscripts < form.dimensions)
  auto operator[](Range<width> indices) const {
    return Selection<T, detail::with_subscript(form, width)>(
        detail::at_indices(written_, indices.first, width > 0 ? width : indices.width));
  }

 private:
  detail::WrittenAccess written_;
};

/// A handle on write-once elements of so many dimensions, at each age. A FieldProgram makes it.
template <Element T, std::size_t dimensions = 0>
class Field : public Selection<T, detail::Form{.dimensions = dimensions}> {
 public:
  using Selection<T, detail::Form{.dimensions = dimensions}>::Selection;
};

}  // namespace fields
}  // namespace tagflow
