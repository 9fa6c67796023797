#include <doctest/doctest.h>
#include <tagflow/fields.hpp>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <map>
#include <random>
#include <stdexcept>
#include <utility>

namespace tagflow::fields {
namespace {

using Grid = Array<int, 2>;

/// What a Grid should hold: zeros, but for these elements.
struct Model {
  std::map<std::pair<int, int>, int> elements;
  int height = 0;
  int width = 0;
};

bool is_alike(const Grid& grid, Model model) {
  bool is_same = grid.extent(0) == model.height && grid.extent(1) == model.width;
  for (int place = 0; is_same && place < model.height * model.width; ++place) {
    const auto [row, column] = std::div(place, model.width);
    is_same = grid(row, column) == model.elements[{row, column}];
  }
  return is_same;
}

static_assert(Element<std::array<char, most_element_bytes>>);
static_assert(!Element<std::array<char, most_element_bytes + 1>>);

TEST_CASE("an array keeps its elements in place as it grows, shrinks, is copied and is sent") {
  std::mt19937 random(3);
  const auto below = [&random](int end) {
    return std::uniform_int_distribution(0, end - 1)(random);
  };
  Grid grid;
  Model model;
  for (int step = 1; step < 600; ++step) {
    const int row = below(40);
    const int column = below(40);
    if (step % 7 == 0) {
      grid.resize(row, column);
      std::erase_if(model.elements, [&](const auto& entry) {
        return entry.first.first >= row || entry.first.second >= column;
      });
      model = {model.elements, row, column};
    } else if (step % 11 == 0) {
      grid = detail::unpack<Grid>(detail::pack(grid));
    } else if (step % 13 == 0) {
      CHECK(grid.edit().size() == grid.size());
    } else {
      const Grid before = grid;
      grid.put(step, row, column);
      CHECK(is_alike(before, model));
      model.elements[{row, column}] = step;
      model = {model.elements, std::max(model.height, row + 1), std::max(model.width, column + 1)};
    }
    REQUIRE(is_alike(grid, model));
  }
}

TEST_CASE("a view closes the gaps of an array that has grown, unless that is const") {
  Grid grid;
  grid.put(1, 0, 1);
  grid.put(2, 1, 2);
  REQUIRE_FALSE(grid.is_contiguous());
  CHECK_THROWS_AS(std::as_const(grid).view(), std::logic_error);
  CHECK(std::ranges::equal(grid.view(), std::array{0, 1, 0, 0, 0, 2}));
}

TEST_CASE("an adopted buffer is shared until the array is written to") {
  Buffer bytes(6 * sizeof(int));
  std::ranges::fill(bytes.edit<int>(), 7);
  Grid grid = Grid::adopt(bytes, 2, 3);
  CHECK(grid.view().data() == bytes.view<int>().data());
  grid.at(1, 2) = 8;
  CHECK(grid(1, 2) == 8);
  CHECK(bytes.view<int>().back() == 7);
  CHECK_THROWS_AS(Grid::adopt(bytes, 2, 4), std::length_error);
}

TEST_CASE("an array refuses what lies outside it, and is then unchanged") {
  Grid grid(2, 3);
  CHECK_THROWS_AS(grid(2, 0), std::out_of_range);
  CHECK_THROWS_AS(grid.at(0, -1), std::out_of_range);
  CHECK_THROWS_AS(grid.put(1, -1, 0), std::out_of_range);
  CHECK_THROWS_AS(grid.put(1, 0, INT64_MAX), std::out_of_range);
  CHECK_THROWS_AS(grid.extent(2), std::out_of_range);
  CHECK_THROWS_AS(grid.resize(-1, 1), std::length_error);
  CHECK_THROWS_AS(grid.resize(1, std::int64_t{1} << 40), std::length_error);
  CHECK(is_alike(grid, {{}, 2, 3}));
}

}  // namespace
}  // namespace tagflow::fields
