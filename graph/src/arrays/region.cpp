#include <tagflow/graph/region.hpp>

#include <algorithm>
#include <cstdint>

namespace tagflow::detail {
namespace {

using Span = std::span<const Box>;

enum class Operation : std::uint8_t { unite, intersect, subtract };

constexpr bool keeps(Operation operation, bool in_left, bool in_right) {
  if (operation == Operation::unite) {
    return in_left || in_right;
  }
  return in_left && in_right == (operation == Operation::intersect);
}

/// Walks along one side of sorted boxes. A band is the boxes that share that side.
class Bands {
 public:
  Bands(Span boxes, std::size_t side) : rest_(boxes), side_(side) {}

  bool is_done() const { return rest_.empty(); }

  /// The next place after `place` at which the boxes change.
  Coordinate next_change(Coordinate place) const {
    if (is_done()) {
      return INT64_MAX;
    }
    const Interval side = rest_.front()[side_];
    return side.begin > place ? side.begin : side.end;
  }

  /// The band that lies at `place`, which may be none. Places must rise from call to call.
  Span at(Coordinate place) {
    const auto ends_before = [&](const Box& box) { return box[side_].end <= place; };
    const auto has_begun = [&](const Box& box) { return box[side_].begin <= place; };
    rest_ = Span(std::ranges::partition_point(rest_, ends_before), rest_.end());
    return {rest_.begin(), std::ranges::find_if_not(rest_, has_begun)};
  }

 private:
  Span rest_;
  std::size_t side_;
};

class Combiner {
 public:
  Combiner(Operation operation, Boxes& result) : operation_(operation), result_(result) {}

  /// All the boxes agree with `current_` in their sides before `side`.
  void combine(Span left, Span right, std::size_t side) {
    if (left.empty() || right.empty() || side == most_dimensions) {
      if (keeps(operation_, !left.empty(), !right.empty())) {
        append(left.empty() ? right : left, side);
      }
      return;
    }
    Bands lefts(left, side);
    Bands rights(right, side);
    std::size_t previous_band = result_.size();
    for (Coordinate place = first_place(left, right, side);;) {
      const Span left_band = lefts.at(place);
      const Span right_band = rights.at(place);
      if (!keeps_any(!lefts.is_done(), !rights.is_done())) {
        return;
      }
      const Coordinate end = std::min(lefts.next_change(place), rights.next_change(place));
      const std::size_t band = result_.size();
      current_[side] = {place, end};
      combine(left_band, right_band, side + 1);
      previous_band = join_bands(previous_band, band, side) ? previous_band : band;
      place = end;
    }
  }

 private:
  Coordinate first_place(Span left, Span right, std::size_t side) const {
    const Coordinate in_left = left.front()[side].begin;
    const Coordinate in_right = right.front()[side].begin;
    if (operation_ == Operation::subtract) {
      return in_left;
    }
    return operation_ == Operation::unite ? std::min(in_left, in_right)
                                          : std::max(in_left, in_right);
  }

  bool keeps_any(bool has_left, bool has_right) const {
    return keeps(operation_, has_left, has_right) || keeps(operation_, has_left, false);
  }

  void append(Span boxes, std::size_t side) {
    for (const Box& box : boxes) {
      std::copy_n(current_.begin(), side, result_.emplace_back(box).begin());
    }
  }

  /// Stretches the band from `first` on over that from `second` on, if they touch and are alike.
  bool join_bands(std::size_t first, std::size_t second, std::size_t side) {
    const std::span<Box> earlier = std::span(result_).subspan(first, second - first);
    const std::span<Box> later = std::span(result_).subspan(second);
    const auto goes_on = [side](const Box& before, const Box& after) {
      return before[side].end == after[side].begin &&
             std::ranges::equal(std::span(before).subspan(side + 1),
                                std::span(after).subspan(side + 1));
    };
    if (!std::ranges::equal(earlier, later, goes_on)) {
      return false;
    }
    for (Box& box : earlier) {
      box[side].end = current_[side].end;
    }
    result_.resize(second);
    return true;
  }

  Operation operation_;
  Boxes& result_;
  Box current_;
};

/// The commonest subtraction, which gives the Combiner's boxes far sooner. The two must overlap.
void add_difference(Box left, const Box& right, std::size_t side, Boxes& result) {
  if (side == most_dimensions) {
    return;
  }
  const Interval whole = left[side];
  const Interval shared = overlap(whole, right[side]);
  const auto add_part = [&](Interval part) {
    if (length(part) > 0) {
      result.emplace_back(left)[side] = part;
    }
  };
  add_part({whole.begin, shared.begin});
  left[side] = shared;
  add_difference(left, right, side + 1, result);
  add_part({shared.end, whole.end});
}

}  // namespace

Region::Region(const Box& box) {
  if (!is_empty(box)) {
    boxes_.push_back(box);
  }
}

Region Region::of(std::span<const Box> boxes) {
  if (boxes.size() <= 1) {
    return boxes.empty() ? Region() : Region(boxes.front());
  }
  Region united = of(boxes.first(boxes.size() / 2));
  united |= of(boxes.subspan(boxes.size() / 2));
  return united;
}

Box Region::bounds() const {
  Box around = empty() ? empty_box : boxes_.front();
  for (const Box& box : boxes_) {
    for (std::size_t side = 0; side < most_dimensions; ++side) {
      around[side].begin = std::min(around[side].begin, box[side].begin);
      around[side].end = std::max(around[side].end, box[side].end);
    }
  }
  return around;
}

Coordinate Region::volume() const {
  Coordinate sum = 0;
  for (const Box& box : boxes_) {
    sum += std::min(detail::volume(box), INT64_MAX - sum);
  }
  return sum;
}

bool Region::contains(const Box& box) const {
  if (boxes_.size() == 1) {
    return is_empty(box) || detail::contains(boxes_.front(), box);
  }
  return (Region(box) - *this).empty();
}

Region operator|(const Region& left, const Region& right) {
  Region result;
  Combiner(Operation::unite, result.boxes_).combine(left.boxes_, right.boxes_, 0);
  return result;
}

Region operator&(const Region& left, const Region& right) {
  if (left.empty() || right.empty()) {
    return {};
  }
  if (left.boxes_.size() == 1 && right.boxes_.size() == 1) {
    return Region(overlap(left.boxes_.front(), right.boxes_.front()));
  }
  Region result;
  Combiner(Operation::intersect, result.boxes_).combine(left.boxes_, right.boxes_, 0);
  return result;
}

Region operator-(const Region& left, const Region& right) {
  const bool are_boxes = left.boxes_.size() == 1 && right.boxes_.size() == 1;
  if (left.empty() || right.empty() ||
      (are_boxes && is_empty(overlap(left.boxes_.front(), right.boxes_.front())))) {
    return left;
  }
  Region result;
  if (are_boxes) {
    add_difference(left.boxes_.front(), right.boxes_.front(), 0, result.boxes_);
  } else {
    Combiner(Operation::subtract, result.boxes_).combine(left.boxes_, right.boxes_, 0);
  }
  return result;
}

Region& Region::operator|=(const Region& other) {
  if (empty()) {
    return *this = other;
  }
  if (other.empty()) {
    return *this;
  }
  // A region mostly grows at its end, and what lies well before that need not be looked at.
  const Coordinate begin = other.boxes_.front()[0].begin;
  const auto tail =
      std::ranges::partition_point(boxes_, [begin](const Box& box) { return box[0].end < begin; });
  Boxes united;
  Combiner(Operation::unite, united).combine(Span(tail, boxes_.end()), other.boxes_, 0);
  boxes_.erase(tail, boxes_.end());
  boxes_.insert(boxes_.end(), united.begin(), united.end());
  return *this;
}

Cover cover_of(std::span<const Box> boxes) {
  if (boxes.size() <= 1) {
    return {Region::of(boxes), {}};
  }
  Cover cover = cover_of(boxes.first(boxes.size() / 2));
  const Cover later = cover_of(boxes.subspan(boxes.size() / 2));
  cover.twice |= later.twice;
  cover.twice |= cover.once & later.once;
  cover.once |= later.once;
  return cover;
}

}  // namespace tagflow::detail
