#include <tagflow/graph/piece.hpp>

#include <algorithm>
#include <cstring>
#include <new>

namespace tagflow::detail {
namespace {

/// Copies runs of bytes, in up to four nested loops.
class Copier {
 public:
  Copier(const Point& from_strides, const Point& to_strides, const Point& extents,
         Coordinate element_bytes)
      : run_bytes_(element_bytes) {
    for (std::size_t side = most_dimensions; side-- > 0;) {
      const Loop loop{extents[side], from_strides[side] * element_bytes,
                      to_strides[side] * element_bytes};
      if (depth_ == 0 && loop.from_step == run_bytes_ && loop.to_step == run_bytes_) {
        run_bytes_ *= loop.count;
      } else if (loop.count != 1) {
        loops_[depth_++] = loop;
      }
    }
  }

  void copy(const std::byte* from, std::byte* to) const {
    copy(from, to, std::max<std::size_t>(depth_, 1));
  }

 private:
  struct Loop {
    Coordinate count = 1;
    Coordinate from_step = 0;
    Coordinate to_step = 0;
  };

  void copy(const std::byte* from, std::byte* to, std::size_t depth) const {
    const Loop loop = loops_[depth - 1];
    const auto bytes = static_cast<std::size_t>(run_bytes_);
    for (Coordinate i = 0; i < loop.count; ++i) {
      if (depth > 1) {
        copy(from + (i * loop.from_step), to + (i * loop.to_step), depth - 1);
      } else {
        std::memcpy(to + (i * loop.to_step), from + (i * loop.from_step), bytes);
      }
    }
  }

  Coordinate run_bytes_;
  /// The innermost first.
  std::array<Loop, most_dimensions> loops_{};
  std::size_t depth_ = 0;
};

}  // namespace

Buffer room_for(const Box& frame, std::size_t element_bytes) {
  std::size_t bytes = 0;
  if (__builtin_mul_overflow(volume(frame), element_bytes, &bytes)) {
    throw std::bad_alloc();
  }
  return Buffer(bytes);
}

Point strides_of(const Box& frame) {
  Point strides{};
  Coordinate stride = 1;
  for (std::size_t side = most_dimensions; side-- > 0;) {
    strides[side] = stride;
    stride *= length(frame[side]);
  }
  return strides;
}

Coordinate offset_in(const Box& frame, const Point& point) {
  Coordinate offset = 0;
  for (std::size_t side = 0; side < most_dimensions; ++side) {
    offset = (offset * length(frame[side])) + point[side] - frame[side].begin;
  }
  return offset;
}

void copy_elements(Grid<const std::byte> from, Grid<std::byte> to, const Point& extents,
                   std::size_t element_bytes) {
  if (std::ranges::min(extents) > 0) {
    Copier(from.strides, to.strides, extents, static_cast<Coordinate>(element_bytes))
        .copy(from.first, to.first);
  }
}

Piece cut(const Piece& piece, Region part, std::size_t element_bytes) {
  Piece smaller{.patch = {std::move(part), piece.patch.filled_within}, .maker = piece.maker};
  const Box frame = smaller.frame = filled_by(smaller.patch).bounds();
  if (is_empty(frame)) {
    return smaller;
  }
  const Point last{frame[0].end - 1, frame[1].end - 1, frame[2].end - 1, frame[3].end - 1};
  const Coordinate offset = offset_in(piece.frame, first_point(frame));
  if (offset_in(piece.frame, last) - offset + 1 == volume(frame)) {
    smaller.elements =
        piece.elements.slice(static_cast<std::size_t>(offset) * element_bytes,
                             static_cast<std::size_t>(volume(frame)) * element_bytes);
    return smaller;
  }
  smaller.elements = room_for(frame, element_bytes);
  copy_elements(
      grid_at(piece.elements.view().data(), piece.frame, first_point(frame), element_bytes),
      {smaller.elements.edit().data(), strides_of(frame)}, lengths(frame), element_bytes);
  return smaller;
}

}  // namespace tagflow::detail
