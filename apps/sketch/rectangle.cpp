#include "sketch/rectangle.hpp"

#include <cstdint>

namespace tagflow::sketch {
namespace {

/// The positions of the cuts, with both ends.
std::vector<int> cuts_between(int first, int end, int longest) {
  const std::int64_t length = end - first;
  const std::int64_t pieces = (length + longest - 1) / longest;
  std::vector<int> cuts{first};
  for (std::int64_t piece = 1; piece <= pieces; ++piece) {
    cuts.push_back(first + static_cast<int>(piece * length / pieces));
  }
  return cuts;
}

}  // namespace

std::vector<Rectangle> cut_up(const Rectangle& whole, int side) {
  const std::vector<int> columns = cuts_between(whole.left, whole.right, side);
  const std::vector<int> rows = cuts_between(whole.top, whole.bottom, side);
  std::vector<Rectangle> pieces;
  for (std::size_t row = 1; row < rows.size(); ++row) {
    for (std::size_t column = 1; column < columns.size(); ++column) {
      pieces.push_back({columns[column - 1], rows[row - 1], columns[column], rows[row]});
    }
  }
  return pieces;
}

}  // namespace tagflow::sketch
