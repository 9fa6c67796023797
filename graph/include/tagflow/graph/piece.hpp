#pragma once

#include <tagflow/graph/buffer.hpp>
#include <tagflow/graph/region.hpp>

#include <cstddef>
#include <cstdint>

namespace tagflow::detail {

/// Which part of a generation a store has taken.
///
/// A store that has no subscript for a growing dimension claims all of that, however little it
/// fills. So such slices may differ in length, and each is known to be whole.
struct Patch {
  Region claimed{};
  /// What it has filled is the part of `claimed` that lies in here.
  Box filled_within{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(claimed, filled_within);
  }
};

inline Region filled_by(const Patch& patch) {
  return patch.claimed & Region(patch.filled_within);
}

/// What a token of an array carries. It is immutable.
/// Checkpoints store this, with all its members.
struct Piece {
  Patch patch{};
  /// The positions that `elements` has room for, the last dimension fastest.
  Box frame{};
  Buffer elements{};
  /// In a traced run, the firing that made it.
  std::uint64_t maker = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(patch, frame, elements, maker);
  }
};

/// Room for the elements of `frame`. Throws std::bad_alloc if their size overflows.
Buffer room_for(const Box& frame, std::size_t element_bytes);

/// The distance between neighbours in each dimension, in elements.
Point strides_of(const Box& frame);

/// How many elements come before `point`.
Coordinate offset_in(const Box& frame, const Point& point);

/// Elements in memory: where the first lies, and the strides.
template <class Byte>
struct Grid {
  Byte* first = nullptr;
  Point strides{};
};

template <class Byte>
Grid<Byte> grid_at(Byte* elements, const Box& frame, const Point& point,
                   std::size_t element_bytes) {
  const auto bytes = offset_in(frame, point) * static_cast<Coordinate>(element_bytes);
  return {elements + bytes, strides_of(frame)};
}

/// A stride of 0 in `from` repeats an element.
void copy_elements(Grid<const std::byte> from, Grid<std::byte> to, const Point& extents,
                   std::size_t element_bytes);

/// The part of `piece` that claims `part`. It shares the elements if they lie together.
Piece cut(const Piece& piece, Region part, std::size_t element_bytes);

}  // namespace tagflow::detail
