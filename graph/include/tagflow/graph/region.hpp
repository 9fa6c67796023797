#pragma once

#include <tagflow/graph/box.hpp>
#include <tagflow/graph/pooled.hpp>

#include <span>

namespace tagflow::detail {

using Boxes = PooledVector<Box>;

/// A set of points, kept as boxes. An operation takes time in proportion to the number of boxes,
/// however many points they hold.
///
/// The boxes are sorted, and cut in one way only: two either share their first side or are apart in
/// it, and so on for the later sides. So equal sets have equal boxes.
class Region {
 public:
  Region() = default;
  explicit Region(const Box& box);

  /// The boxes may overlap, and come in any order.
  static Region of(std::span<const Box> boxes);

  bool empty() const noexcept { return boxes_.empty(); }
  std::span<const Box> boxes() const noexcept { return boxes_; }
  /// The smallest box around it.
  Box bounds() const;
  /// Saturates.
  Coordinate volume() const;
  bool contains(const Box& box) const;

  friend Region operator|(const Region& left, const Region& right);
  friend Region operator&(const Region& left, const Region& right);
  friend Region operator-(const Region& left, const Region& right);

  Region& operator|=(const Region& other);
  Region& operator&=(const Region& other) { return *this = *this & other; }
  Region& operator-=(const Region& other) { return *this = *this - other; }

  bool operator==(const Region&) const = default;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(boxes_);
  }

 private:
  Boxes boxes_;
};

/// The points that some of `boxes` hold, and those that several do.
struct Cover {
  Region once;
  Region twice;
};

Cover cover_of(std::span<const Box> boxes);

}  // namespace tagflow::detail
