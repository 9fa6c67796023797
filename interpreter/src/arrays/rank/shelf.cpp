#include "arrays/rank/shelf.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <numeric>
#include <utility>

namespace tagflow::detail {
namespace {

constexpr std::size_t most_unindexed_pieces = 64;

Coordinate scale_of(Interval side) {
  return static_cast<Coordinate>(std::bit_width(static_cast<std::uint64_t>(length(side) - 1)));
}

/// The cells in which a piece of that scale may begin, if it overlaps `side`.
Interval cells_near(Interval side, Coordinate scale) {
  return {(side.begin >> scale) - 1, ((side.end - 1) >> scale) + 1};
}

bool meet(const Region& left, const Region& right) {
  if (left.boxes().size() > 1) {
    return !(left & right).empty();
  }
  return !left.empty() && std::ranges::any_of(right.boxes(), [&left](const Box& box) {
    return !is_empty(overlap(left.boxes().front(), box));
  });
}

}  // namespace

void Shelf::add(Piece piece) {
  pieces_.push_back(std::allocate_shared<Piece>(PoolAllocator<Piece>(), std::move(piece)));
}

SharedPieces Shelf::find(const Region& positions) {
  Numbers numbers;
  if (pieces_.size() <= most_unindexed_pieces) {
    numbers.resize(pieces_.size());
    std::iota(numbers.begin(), numbers.end(), 0);
  } else {
    index_new_pieces();
    for (const Box& box : positions.boxes()) {
      add_near(box, numbers);
    }
    std::ranges::sort(numbers);
    numbers.erase(std::ranges::unique(numbers).begin(), numbers.end());
  }
  SharedPieces found;
  for (const std::size_t number : numbers) {
    if (meet(pieces_[number]->patch.claimed, positions)) {
      found.push_back(pieces_[number]);
    }
  }
  return found;
}

void Shelf::index_new_pieces() {
  for (std::size_t number = cells_.size(); number < pieces_.size(); ++number) {
    const Box bounds = pieces_[number]->patch.claimed.bounds();
    const Coordinate tall = is_empty(bounds) ? 0 : scale_of(bounds[0]);
    const Coordinate wide = is_empty(bounds) ? 0 : scale_of(bounds[1]);
    cells_.emplace(Cell{tall, wide, bounds[0].begin >> tall, bounds[1].begin >> wide}, number);
  }
}

void Shelf::add_near(const Box& box, Numbers& numbers) const {
  for (auto entry = cells_.begin(); entry != cells_.end();) {
    const auto [tall, wide, row, column] = entry->first;
    const Interval rows = cells_near(box[0], tall);
    const Interval columns = cells_near(box[1], wide);
    if (row >= rows.end) {
      entry = cells_.lower_bound({tall, wide + 1, 0, 0});
    } else if (row < rows.begin || column < columns.begin) {
      entry = cells_.lower_bound({tall, wide, std::max(row, rows.begin), columns.begin});
    } else if (column >= columns.end) {
      entry = cells_.lower_bound({tall, wide, row + 1, columns.begin});
    } else {
      numbers.push_back(entry->second);
      ++entry;
    }
  }
}

}  // namespace tagflow::detail
