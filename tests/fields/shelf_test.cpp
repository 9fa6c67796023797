#include "arrays/rank/shelf.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <iterator>
#include <random>

namespace tagflow::detail {
namespace {

TEST_CASE("a shelf finds just the pieces that claim some of the positions, however many it has") {
  std::mt19937 random(5);
  const auto any_side = [&random] {
    const auto begin = static_cast<Coordinate>(random() % 200);
    const std::uint64_t longest = std::uint64_t{1} << (random() % 8);
    return Interval{begin, begin + 1 + static_cast<Coordinate>(random() % longest)};
  };
  const auto any_region = [&any_side] {
    return Region(Box{any_side(), any_side()}) | Region(Box{any_side(), any_side()});
  };
  Shelf shelf;
  for (int count = 0; count < 400; ++count) {
    shelf.add({.patch = {count % 4 == 0 ? any_region() : Region(Box{any_side(), any_side()})}});
    const Region wanted = any_region();
    SharedPieces expected;
    std::ranges::copy_if(shelf.all(), std::back_inserter(expected), [&wanted](const auto& piece) {
      return !(piece->patch.claimed & wanted).empty();
    });
    CHECK((shelf.find(wanted) == expected));
  }
}

}  // namespace
}  // namespace tagflow::detail
