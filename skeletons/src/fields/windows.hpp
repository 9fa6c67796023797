#pragma once

#include <tagflow/graph/piece.hpp>
#include <tagflow/graph/shapes.hpp>

namespace tagflow::detail {

/// Where each instance's window begins, among the elements of one frame.
class WindowOffsets {
 public:
  WindowOffsets() = default;

  WindowOffsets(const Access& access, const Box& frame) {
    const Point strides = strides_of(frame);
    for (std::size_t side = 0; side < most_dimensions; ++side) {
      const Subscript subscript =
          side < access.subscripts.size() ? access.subscripts[side] : Subscript();
      at_origin_ += (subscript.offset - frame[side].begin) * strides[side];
      if (subscript.variable) {
        steps_[*subscript.variable] += subscript.pitch * strides[side];
      }
    }
  }

  Coordinate of(const Point& instance) const {
    Coordinate offset = at_origin_;
    for (std::size_t side = 0; side < most_dimensions; ++side) {
      offset += instance[side] * steps_[side];
    }
    return offset;
  }

  /// From one instance to the next, in that dimension of the instances.
  Coordinate step(std::size_t side) const { return steps_[side]; }

 private:
  Coordinate at_origin_ = 0;
  Point steps_{};
};

/// The dimension in which the instances of a row differ.
inline std::size_t row_side(const SweepShape& sweep) {
  return std::max<std::size_t>(sweep.indices, 1) - 1;
}

/// Whether all of `instances` have one window.
inline bool share_window(const Access& access, const Box& instances) {
  return std::ranges::all_of(access.subscripts, [&instances](const Subscript& subscript) {
    return !subscript.variable || length(instances[*subscript.variable]) == 1;
  });
}

}  // namespace tagflow::detail
