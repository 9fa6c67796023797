// Fields that grow, are jagged, are sets, or hold structs.

#include <chrono>

#include "conformance/field_fixture.hpp"

namespace tagflow::testing {
namespace {

TEST_CASE("a whole fetch of a growing field waits for its last store, and holes read as zeros") {
  FieldProgram program;
  const auto in = row_source(program, "in", {{5, 0, 7, 0}, {}, {0, 0}, {0, 3}});
  const auto kept = program.field<int, 1>("kept");
  program.kernel("Keep")
      .fetch(in(a)[x])
      .store_if(kept(a)[x])
      .body([](int number, Store<int>& copy, Instance self) {
        self.firing().sleep_for(std::chrono::milliseconds(number == 7 ? 3 : 0));
        if (number != 0) {
          copy.set(number);
        }
      });
  NumberRows ages;
  record(program, kept, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{5, 0, 7}, {}, {}, {0, 3}}));
}

TEST_CASE("a field with no ages may grow through all the ages of its writer") {
  FieldProgram program;
  const auto log = program.set<int>("log", {.ages = 0});
  program.kernel("Note")
      .fetch(counter(program, "count", 50)(a))
      .store(log)
      .body([](int age, Array<int, 1>& added) { added.push_back(age); });
  Numbers all;
  program.kernel("Read").fetch(log).body(
      [&all](const Array<int, 1>& set) { all = numbers_in(set); });
  runtime().run(std::move(program));
  CHECK(all == on_rank_0(count_to(50)));
}

TEST_CASE("the rows of a jagged field keep their lengths, through slices and through elements") {
  FieldProgram program;
  const auto lengths = row_source(program, "lengths", {{2, 0, 3, 1}});
  const auto rows = program.field<int, 2>("rows");
  const auto scaled = program.field<int, 2>("scaled");
  program.kernel("Fill")
      .fetch(lengths(a)[y])
      .store(rows(a)[y])
      .body([](int length, Array<int, 1>& row) {
        for (int number = 1; number <= length; ++number) {
          row.push_back(number);
        }
      });
  program.kernel("Scale")
      .fetch(rows(a)[y][x])
      .fetch(lengths(a)[y])
      .store(scaled(a)[y][x])
      .body([](int number, int length, int& product) { product = number * length; });
  NumberRows seen;
  const auto note = [&seen](const Array<int, 1>& row) { seen.push_back(numbers_in(row)); };
  program.kernel("Rows").fetch(rows(a)[y]).body(note);
  program.kernel("Scaled rows").fetch(scaled(a)[y]).body(note);
  record(program, scaled, seen);
  runtime().run(std::move(program));
  CHECK(seen == on_rank_0(NumberRows{{1, 2},
                                     {},
                                     {1, 2, 3},
                                     {1},
                                     {2, 4},
                                     {3, 6, 9},
                                     {1},
                                     {2, 4, 0, 0, 0, 0, 3, 6, 9, 1, 0, 0}}));
}

TEST_CASE("a row of a growing field may be made from the row before") {
  FieldProgram program;
  const auto triangle = program.field<int, 2>("triangle", {.extents = {5, growing}, .ages = 0});
  program.kernel("Top").store(triangle[0]).body([](Array<int, 1>& row) { row.push_back(1); });
  program.kernel("Next")
      .fetch(triangle[y])
      .store(triangle[y + 1])
      .body([](const Array<int, 1>& above, Array<int, 1>& row) {
        row = above;
        row.push_back(0);
        for (std::int64_t place = 0; place < above.extent(0); ++place) {
          row.at(place + 1) += above(place);
        }
      });
  Numbers last;
  program.kernel("Read").fetch(triangle[4]).body([&last](const Array<int, 1>& row) {
    last = numbers_in(row);
  });
  runtime().run(std::move(program));
  CHECK(last == on_rank_0(Numbers{1, 4, 6, 4, 1}));
}

TEST_CASE("a pyramid halves its picture until there is nothing left to halve") {
  FieldProgram program;
  const auto level = program.field<int, 2>("level");
  program.kernel("Init").store(level(0)).body([](Array<int, 2>& picture) {
    picture.resize(5, 9);
    std::ranges::fill(picture.edit(), 1);
  });
  program.kernel("Halve")
      .fetch(level(a)[range<2>(2 * y)][range<2>(2 * x)])
      .store(level(a + 1)[y][x])
      .body([](const Array<int, 2>& square, int& sum) {
        sum = square(0, 0) + square(0, 1) + square(1, 0) + square(1, 1);
      });
  NumberRows ages;
  record(program, level, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{Numbers(45, 1), Numbers(8, 4), Numbers(2, 16)}));
}

TEST_CASE("a set keeps duplicates, in the order of the kernels and instances that added them") {
  FieldProgram program;
  const auto in = row_source(program, "in", {count_to(30), {}, {0}});
  const auto set = program.set<int>("set");
  program.kernel("Repeat").fetch(in(a)[x]).store(set(a)).body(
      [](int number, Array<int, 1>& added, Instance self) {
        self.firing().sleep_for(std::chrono::microseconds(number == 1 ? 2000 : 0));
        added = array_of(Numbers(static_cast<std::size_t>(number % 3), number));
      });
  program.kernel("Size").fetch(in(a)).store_if(set(a)).body(
      [](const Array<int, 1>& all, Store<Array<int, 1>>& added) {
        if (all.size() > 1) {
          added.set(array_of({-1}));
        }
      });
  NumberRows ages;
  record(program, set, ages);
  runtime().run(std::move(program));
  Numbers first;
  for (const int number : count_to(30)) {
    first.insert(first.end(), static_cast<std::size_t>(number % 3), number);
  }
  first.push_back(-1);
  CHECK(ages == on_rank_0(NumberRows{first, {}, {}}));
}

TEST_CASE("a set is there and empty at the ages at which its source adds nothing") {
  FieldProgram program;
  const auto set = program.set<int>("set");
  program.kernel("Odd").store_if(set(a)).body([](Store<Array<int, 1>>& added, Instance self) {
    if (self.age() == 4) {
      self.mark_last();
    } else if (self.age() % 2 == 1) {
      added.set(array_of({static_cast<int>(self.age())}));
    }
  });
  NumberRows ages;
  record(program, set, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{}, {1}, {}, {3}}));
}

TEST_CASE("a set that feeds itself grows and shrinks, and ends when it is empty") {
  FieldProgram program;
  const auto set = program.set<int>("set");
  program.kernel("Init").store(set(0)).body([](Array<int, 1>& added) { added.push_back(5); });
  program.kernel("Split")
      .fetch(set(a)[x])
      .store(set(a + 1))
      .body([](int number, Array<int, 1>& added) {
        if (number > 1) {
          added = array_of({number / 2, number - (number / 2)});
        }
      });
  NumberRows ages;
  record(program, set, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{5}, {2, 3}, {1, 1, 1, 2}, {1, 1}, {}}));
}

TEST_CASE("a kernel that waits for the age after a set has run dry has not stalled") {
  FieldProgram program;
  const auto set = program.set<int>("set");
  const auto total = program.field<int, 1>("total", {.extents = {1}});
  program.kernel("Seed").store(set(0)).body([](Array<int, 1>& added) { added.push_back(2); });
  program.kernel("Zero").store(total(0)[0]).body([](int& sum) { sum = 0; });
  program.kernel("Lower")
      .fetch(set(a)[x])
      .store(set(a + 1))
      .body([](int number, Array<int, 1>& added) {
        if (number > 0) {
          added.push_back(number - 1);
        }
      });
  program.kernel("Count")
      .fetch(total(a)[0])
      .fetch(set(a + 1))
      .store(total(a + 1)[0])
      .body([](int before, const Array<int, 1>& added, int& sum) {
        sum = before + static_cast<int>(added.size());
      });
  NumberRows ages;
  record(program, total, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{0}, {1}, {2}, {2}}));
}

TEST_CASE("a recurrence through a set ends where its one instance stores nothing") {
  FieldProgram program;
  const auto set = program.set<int>("set");
  program.kernel("Init").store(set(0)).body([](Array<int, 1>& /*none*/) {});
  program.kernel("Grow")
      .fetch(set(a))
      .store_if(set(a + 1))
      .body([](Array<int, 1> all, Store<Array<int, 1>>& next) {
        if (all.size() < 2) {
          all.push_back(7);
          next.set(std::move(all));
        }
      });
  NumberRows ages;
  record(program, set, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{}, {7}, {7, 7}}));
}

struct Particle {
  double position = 0;
  std::int8_t charge = 0;
};

TEST_CASE("elements may be structs, and changing a fetched array changes no field") {
  FieldProgram program;
  const auto particles = program.field<Particle, 1>("particles", {.extents = {3}});
  const auto moved = program.field<Particle, 1>("moved", {.extents = {3}});
  program.kernel("Init").store(particles(0)[x]).body([](Particle& particle, Instance self) {
    particle = {0.5 * static_cast<double>(self.index(x)), -1};
  });
  program.kernel("Move")
      .fetch(particles(a))
      .store(moved(a))
      .body([](Array<Particle, 1> all, Array<Particle, 1>& stored) {
        all.at(1).position += 10;
        stored = std::move(all);
      });
  std::vector<double> seen;
  program.kernel("Compare")
      .fetch(particles(a)[x])
      .fetch(moved(a)[x])
      .body([&seen](Particle before, Particle after) {
        seen.push_back(before.charge * (after.position - before.position));
      });
  runtime().run(std::move(program));
  CHECK(seen == on_rank_0(std::vector<double>{0, -10, 0}));
}

TEST_CASE("a diagonal of a huge field takes room for its elements alone") {
  constexpr int size = 1'000;
  FieldProgram program;
  const auto in = row_source(program, "in", {count_to(size)}, size);
  const auto sparse = program.field<int, 3>("sparse");
  program.kernel("Spread")
      .fetch(in(a)[x])
      .store(sparse(a)[1000 * x][1000 * x][x])
      .body([](int number, int& copy) { copy = number; });
  const Report report = runtime().run(std::move(program));
  CHECK(total_fired(report, "Spread") == size);
}

}  // namespace
}  // namespace tagflow::testing
