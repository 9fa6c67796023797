#include <doctest/doctest.h>
#include <tagflow/graph/reach.hpp>
#include <tagflow/graph/region.hpp>

#include <algorithm>
#include <iterator>
#include <random>
#include <set>

namespace tagflow::detail {
namespace {

using Points = std::set<Point>;

Points points_in(std::span<const Box> boxes) {
  Points points;
  for (const Box& box : boxes) {
    Point point = first_point(box);
    for (bool has_more = !is_empty(box); has_more; has_more = advance_in(box, point)) {
      points.insert(point);
    }
  }
  return points;
}

class Dice {
 public:
  Coordinate between(Coordinate low, Coordinate high) {
    return std::uniform_int_distribution(low, high)(random_);
  }

  Box box(std::size_t dimensions, Coordinate extent) {
    Box box;
    for (Interval& side : std::span(box).first(dimensions)) {
      side.begin = between(0, extent - 1);
      side.end = between(side.begin + 1, extent);
    }
    return box;
  }

  Boxes boxes(std::size_t dimensions, Coordinate extent) {
    Boxes some(static_cast<std::size_t>(between(0, 5)));
    std::ranges::generate(some, [&] { return box(dimensions, extent); });
    return some;
  }

 private:
  std::mt19937 random_{1};
};

TEST_CASE("regions unite, intersect and subtract as sets of points do, and equal sets are equal") {
  Dice dice;
  for (std::size_t trial = 0; trial < 400; ++trial) {
    const Boxes some = dice.boxes(1 + (trial % most_dimensions), 5);
    const Boxes others = dice.boxes(1 + (trial % most_dimensions), 5);
    const Region left = Region::of(some);
    const Region right = Region::of(others);
    Points united;
    Points common;
    Points rest;
    std::ranges::set_union(points_in(some), points_in(others), std::inserter(united, united.end()));
    std::ranges::set_intersection(points_in(some), points_in(others),
                                  std::inserter(common, common.end()));
    std::ranges::set_difference(points_in(some), points_in(others),
                                std::inserter(rest, rest.end()));
    CHECK(points_in((left | right).boxes()) == united);
    CHECK(points_in((left & right).boxes()) == common);
    CHECK(points_in((left - right).boxes()) == rest);
    CHECK((left | right).volume() == std::ssize(united));
    CHECK(((left - right) | (left & right)) == left);
    Region grown = right;
    CHECK((grown |= left) == (left | right));
  }
}

TEST_CASE("a cover finds the points that several boxes hold") {
  Dice dice;
  for (int trial = 0; trial < 200; ++trial) {
    const Boxes boxes = dice.boxes(2, 6);
    Points twice = points_in(boxes);
    std::erase_if(twice, [&boxes](const Point& point) {
      return std::ranges::count_if(
                 boxes, [&](const Box& box) { return contains(box, box_at(point)); }) < 2;
    });
    CHECK(points_in(cover_of(boxes).twice.boxes()) == twice);
  }
}

TEST_CASE("the users of some positions are the instances whose own reach meets them") {
  Dice dice;
  for (int trial = 0; trial < 400; ++trial) {
    const Point extents{dice.between(4, 9), dice.between(4, 9), 1, 1};
    Access access{
        .array = std::make_shared<ArrayShape>(ArrayShape{.dimensions = 2, .extents = extents}),
        .edge = static_cast<Edge>(trial % 4)};
    for (int side = 0; side < 2; ++side) {
      access.subscripts.push_back({.variable = dice.between(0, 1),
                                   .pitch = dice.between(0, 3) == 0 ? -1 : dice.between(1, 3),
                                   .offset = dice.between(-9, 9),
                                   .width = dice.between(1, 5)});
    }
    const Box instances = dice.box(2, 7);
    const Region positions = Region::of(dice.boxes(2, 4));
    Points users = points_in({&instances, 1});
    std::erase_if(users, [&](const Point& instance) {
      const bool is_denied =
          access.edge != Edge::none && is_empty(allowed_by(access, extents, box_at(instance)));
      return is_denied || (reach_of(access, box_at(instance), extents) & positions).empty();
    });
    CHECK(points_in(users_of(access, positions, instances, extents).boxes()) == users);
  }
}

}  // namespace
}  // namespace tagflow::detail
