#pragma once

#include <tagflow/graph/sweep_task.hpp>

#include <array>
#include <cstddef>
#include <map>

namespace tagflow::detail {

/// The pieces of one generation, to be found by their positions. Not thread-safe.
class Shelf {
 public:
  void add(Piece piece);

  /// In the order of their arrival, like those that are found.
  const SharedPieces& all() const noexcept { return pieces_; }

  /// Those that claim any of `positions`.
  SharedPieces find(const Region& positions);

 private:
  /// For the first two sides: the powers of two that hold a piece's lengths, and then where it
  /// begins in those units. So what overlaps a box lies in a few runs of cells for each size.
  using Cell = std::array<Coordinate, 4>;
  using Numbers = PooledVector<std::size_t>;

  void index_new_pieces();
  void add_near(const Box& box, Numbers& numbers) const;

  SharedPieces pieces_;
  /// Empty while the pieces are few.
  std::multimap<Cell, std::size_t> cells_;
};

}  // namespace tagflow::detail
