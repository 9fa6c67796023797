// Which instances a kernel has, and what each of them fetches and stores.

#include <array>
#include <random>

#include "conformance/field_fixture.hpp"

namespace tagflow::testing {
namespace {

struct Raster {
  int height = 0;
  int width = 0;
  Numbers pixels{};
};

int pixel_of(const Raster& picture, int row, int column, Edge edge) {
  if (edge == Edge::wrap) {
    row = ((row % picture.height) + picture.height) % picture.height;
    column = ((column % picture.width) + picture.width) % picture.width;
  }
  const int near_row = std::clamp(row, 0, picture.height - 1);
  const int near_column = std::clamp(column, 0, picture.width - 1);
  const bool is_padding = edge == Edge::pad && (row != near_row || column != near_column);
  const int place = (near_row * picture.width) + near_column;
  return is_padding ? 0 : picture.pixels[static_cast<std::size_t>(place)];
}

/// A window of `span` by 2 at `[pitch * y + offset][x - 1]`, whose weights all differ.
struct Stencil {
  int pitch = 1;
  int offset = 0;
  int span = 1;
  Edge edge = Edge::none;
  bool grows = false;
};

template <class Read>
int weigh(const Stencil& stencil, Read read) {
  int sum = 0;
  for (int row = 0; row < stencil.span; ++row) {
    sum = ((3 * sum) + read(row, 0) + (2 * read(row, 1))) % 10'007;
  }
  return sum;
}

/// Each instance's indices and its result.
NumberRows filtered_plainly(const Raster& picture, const Stencil& stencil) {
  NumberRows results;
  for (int column = 0; column < picture.width; ++column) {
    for (int number = 0; number < picture.height + 8; ++number) {
      const int top = (stencil.pitch * number) + stencil.offset;
      const bool is_inside = top >= 0 && top + stencil.span <= picture.height && column >= 1;
      if (stencil.edge == Edge::none ? is_inside : stencil.pitch * number < picture.height) {
        results.push_back({column, number, weigh(stencil, [&](int down, int right) {
                             return pixel_of(picture, top + down, column - 1 + right, stencil.edge);
                           })});
      }
    }
  }
  return results;
}

NumberRows filtered_on_fields(const Raster& picture, const Stencil& stencil) {
  FieldProgram program;
  const auto rows =
      program.field<int, 2>("rows", {.extents = {picture.height, picture.width}, .ages = 0});
  const auto pixels =
      program.field<int, 2>("pixels", {.extents = {stencil.grows ? growing : picture.height,
                                                   stencil.grows ? growing : picture.width},
                                       .ages = 0});
  const auto sums = program.field<int, 2>("sums", {.ages = 0});
  program.kernel("Init").store(rows).body(
      [&](Array<int, 2>& all) { std::ranges::copy(picture.pixels, all.edit().begin()); });
  // This leaves the picture in pieces, on all ranks.
  program.kernel("Copy").fetch(rows[y][x]).store(pixels[y][x]).body([](int pixel, int& copy) {
    copy = pixel;
  });
  const auto top = (stencil.pitch * y) + stencil.offset;
  program.kernel("Filter")
      .fetch(pixels[range(top, top + (stencil.span - 1))][range<2>(x - 1)], stencil.edge)
      .store(sums[y][x])
      .body([stencil](const Array<int, 2>& near, int& sum) {
        sum = weigh(stencil, std::cref(near));
      });
  NumberRows results;
  program.kernel("Record").fetch(sums[y][x]).body([&results](int sum, Instance self) {
    results.push_back({static_cast<int>(self.index(x)), static_cast<int>(self.index(y)), sum});
  });
  runtime().run(std::move(program));
  return results;
}

TEST_CASE("a window fetches what a plain loop reads, with any pitch, offset and edge rule") {
  std::mt19937 random(6);
  const auto between = [&random](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  for (int trial = 0; trial < 48; ++trial) {
    Raster picture{between(1, 23), between(1, 9)};
    std::generate_n(std::back_inserter(picture.pixels), picture.height * picture.width,
                    [&] { return between(1, 999); });
    const Stencil stencil{between(1, 3), between(-7, 4), between(1, 9),
                          static_cast<Edge>(trial % 4), trial % 8 < 4};
    CAPTURE(trial);
    CHECK(filtered_on_fields(picture, stencil) == on_rank_0(filtered_plainly(picture, stencil)));
  }
}

TEST_CASE("a picture that is larger than the cache is filtered to its last pixel") {
  Raster picture{300, 200, count_to(60'000)};
  const Stencil stencil{.offset = -1, .span = 3, .edge = Edge::clamp};
  CHECK(filtered_on_fields(picture, stencil) == on_rank_0(filtered_plainly(picture, stencil)));
}

TEST_CASE("an index with a step has one instance for each block, and may store a block") {
  FieldProgram program;
  const auto in = row_source(program, "in", {count_to(11)});
  const auto out = program.field<int, 1>("out");
  program.kernel("Reverse")
      .step(x, 4)
      .fetch(in(a)[range<4>(x)])
      .store(out(a)[range<4>(x)])
      .body([](const Array<int, 1>& block, Array<int, 1>& reversed, Instance self) {
        std::ranges::reverse_copy(block.view(), reversed.edit().begin());
        reversed.at(0) += 100 * static_cast<int>(self.index(x));
      });
  NumberRows ages;
  record(program, out, ages);
  const Report report = runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{3, 2, 1, 0, 407, 6, 5, 4}}));
  CHECK(total_fired(report, "Reverse") == 2);
}

TEST_CASE("a block that hangs over the edge is padded when fetched, and cut when stored") {
  FieldProgram program;
  const auto in = row_source(program, "in", {{1, 2, 3, 4, 5, 6}}, 6);
  const auto out = program.field<int, 1>("out", {.extents = {6}});
  program.kernel("Reverse")
      .step(x, 4)
      .fetch(in(a)[range<4>(x)], Edge::pad)
      .store(out(a)[range<4>(x)])
      .body([](const Array<int, 1>& block, Array<int, 1>& reversed) {
        std::ranges::reverse_copy(block.view(), reversed.edit().begin());
      });
  NumberRows ages;
  record(program, out, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{4, 3, 2, 1, 0, 0}}));
}

TEST_CASE("two kernels may interleave their stores, and an index may run backwards") {
  FieldProgram program;
  const auto in = row_source(program, "in", {{1, 2, 3}, {4, 5, 6}}, 3);
  const auto out = program.field<int, 1>("out", {.extents = {6}});
  const auto copy = [](int number, int& stored) { stored = number; };
  program.kernel("Even").fetch(in(a)[x]).store(out(a)[2 * x]).body(copy);
  program.kernel("Odd").fetch(in(a)[2 - x]).store(out(a)[(2 * x) + 1]).body(copy);
  NumberRows ages;
  record(program, out, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{1, 3, 2, 2, 3, 1}, {4, 6, 5, 5, 6, 4}}));
}

TEST_CASE("a matrix is transposed, and multiplied by rows and columns") {
  FieldProgram program;
  const auto matrix = program.field<int, 2>("matrix", {.extents = {2, 3}});
  const auto turned = program.field<int, 2>("turned");
  const auto product = program.field<int, 2>("product");
  program.kernel("Init").store(matrix(0)[y][x]).body([](int& element, Instance self) {
    element = static_cast<int>((3 * self.index(y)) + self.index(x) + 1);
  });
  program.kernel("Turn")
      .fetch(matrix(a)[y][x])
      .store(turned(a)[x][y])
      .body([](int element, int& copy) { copy = element; });
  program.kernel("Multiply")
      .fetch(matrix(a)[y])
      .fetch(turned(a)[range<3>(0)][x])
      .store(product(a)[y][x])
      .body([](const Array<int, 1>& row, const Array<int, 1>& column, int& sum) {
        sum = (row(0) * column(0)) + (row(1) * column(1)) + (row(2) * column(2));
      });
  NumberRows ages;
  record(program, turned, ages);
  record(program, product, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{1, 4, 2, 5, 3, 6}, {14, 32, 32, 77}}));
}

TEST_CASE("instances of one age may depend on each other, as a wavefront") {
  constexpr int size = 9;
  FieldProgram program;
  const auto paths = program.field<int, 2>("paths", {.extents = {size, size}, .ages = 0});
  const auto one = [](int& count) { count = 1; };
  program.kernel("Top").store(paths[0][x]).body(one);
  program.kernel("Left").store(paths[y + 1][0]).body(one);
  program.kernel("Add")
      .fetch(paths[y - 1][x])
      .fetch(paths[y][x - 1])
      .store(paths[y][x])
      .body([](int above, int left, int& count) { count = above + left; });
  int corner = 0;
  program.kernel("Read").fetch(paths[size - 1][size - 1]).body([&corner](int count) {
    corner = count;
  });
  runtime().run(std::move(program));
  CHECK(corner == on_rank_0(12'870));
}

TEST_CASE("a wavefront may start from the padding of its own field") {
  FieldProgram program;
  const auto in = row_source(program, "in", {{1, 2, 4, 8, 16}, {5, 4, 3, 2, 1}}, 5);
  const auto sums = program.field<int, 1>("sums", {.extents = {5}});
  program.kernel("Add")
      .fetch(in(a)[x])
      .fetch(sums(a)[x - 1], Edge::pad)
      .store(sums(a)[x])
      .body([](int value, int before, int& sum) { sum = before + value; });
  NumberRows ages;
  record(program, sums, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{1, 3, 7, 15, 31}, {5, 9, 12, 14, 15}}));
}

TEST_CASE("a border that the edge rule leaves out is no stall downstream, and reads as zeros") {
  FieldProgram program;
  const auto in = row_source(program, "in", {{1, 2, 4, 8, 16}}, 5);
  const auto sums = program.field<int, 1>("sums", {.extents = {5}});
  const auto rests = program.field<int, 1>("rests", {.extents = {5}});
  program.kernel("Sum")
      .fetch(in(a)[range<3>(x - 1)])
      .store(sums(a)[x])
      .body([](const Array<int, 1>& near, int& sum) { sum = near(0) + near(1) + near(2); });
  program.kernel("Subtract")
      .fetch(sums(a)[x])
      .fetch(in(a)[x])
      .store(rests(a)[x])
      .body([](int sum, int middle, int& rest) { rest = sum - middle; });
  NumberRows ages;
  record(program, rests, ages);
  const Report report = runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{0, 5, 10, 20, 0}}));
  CHECK(total_fired(report, "Subtract") == 3);
}

TEST_CASE("instances may choose between fields, and a reader has only those that were stored") {
  FieldProgram program;
  const auto in = row_source(program, "in", {count_to(40)}, 40);
  const auto thirds = program.field<int, 1>("thirds", {.extents = {40}});
  const auto out = program.field<int, 1>("out", {.extents = {40}});
  program.kernel("Choose")
      .fetch(in(a)[x])
      .store_if(thirds(a)[x])
      .store_if(out(a)[x])
      .body([](int number, Store<int>& third, Store<int>& other) {
        (number % 3 == 0 ? third : other).set(number);
      });
  program.kernel("Negate").fetch(thirds(a)[x]).store(out(a)[x]).body([](int third, int& negated) {
    negated = -third;
  });
  NumberRows ages;
  record(program, out, ages);
  const Report report = runtime().run(std::move(program));
  Numbers expected = count_to(40);
  std::ranges::transform(expected, expected.begin(),
                         [](int number) { return number % 3 == 0 ? -number : number; });
  CHECK(ages == on_rank_0(NumberRows{expected}));
  CHECK(total_fired(report, "Negate") == 14);
}

TEST_CASE("a pinned kernel fires on its rank alone, and a recurrence on every rank") {
  FieldProgram program;
  const auto cells = program.field<int, 1>("cells", {.extents = {64}, .ending = Ending::all});
  const auto ranks = program.field<int, 1>("ranks", {.extents = {64}});
  program.kernel("Init").store(cells(0)[x]).body([](int& /*cell*/) {});
  program.kernel("Step")
      .fetch(cells(a)[x])
      .store_final_if(cells(a + 1)[x])
      .body([](int cell, Store<int>& next) { store_final_if(cell == 1, next, cell + 1); });
  const Rank last = runtime().ranks() - 1;
  program.kernel("Pinned")
      .on_rank(last)
      .fetch(cells(a)[x])
      .store(ranks(a)[x])
      .body([](int /*cell*/, int& rank, Instance self) { rank = self.firing().rank(); });
  NumberRows ages;
  record(program, ranks, ages);
  const Report report = runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows(3, Numbers(64, last))));
  CHECK(std::ranges::count(firings(report, "Step"), 0) == (is_sequential() ? last : 0));
}

}  // namespace
}  // namespace tagflow::testing
