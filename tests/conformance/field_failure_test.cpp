// What goes wrong on fields, and how it is reported.

#include <regex>

#include "conformance/field_fixture.hpp"

namespace tagflow::testing {
namespace {

std::string message_of(FieldProgram program) {
  return without_origins(failure_of(std::move(program)).what());
}

void copy_number(int number, int& copy) {
  copy = number;
}

void ignore_both(int /*one*/, int /*other*/) {}

TEST_CASE("a second store names the field, the age, the index and both kernels") {
  FieldProgram program;
  const auto in = row_source(program, "in", NumberRows(9, count_to(8)), 8);
  const auto out = program.field<int, 1>("out", {.extents = {8}});
  program.kernel("All").fetch(in(a)[x]).store(out(a)[x]).body(&copy_number);
  program.kernel("Some")
      .fetch(in(a)[x])
      .store_if(out(a + 1)[x])
      .body([](int number, Store<int>& copy, Instance self) {
        if (self.age() >= 3 && number >= 5) {
          copy.set(number);
        }
      });
  const Error error = failure_of(std::move(program));
  CHECK(without_origins(error.what()) ==
        R"(out(4)[5] is stored twice: by "Some" at age 3 and by "All" at age 4)");
  CHECK(std::string(error.what()).find("(field_failure_test.cpp:") != std::string::npos);
}

TEST_CASE("two instances of one kernel cannot store to one position") {
  FieldProgram program;
  const auto in = row_source(program, "in", {count_to(20)});
  const auto out = program.field<int>("out");
  program.kernel("Reduce").fetch(in(a)[x]).store(out(a)).body(&copy_number);
  CHECK(message_of(std::move(program)) ==
        R"(out(0) is stored twice: by two instances of "Reduce" at age 0)");
}

TEST_CASE("a second store is found long after the first has been read and freed") {
  FieldProgram program;
  const auto count = counter(program, "count", 200);
  const auto once = program.field<int>("once", {.ages = 0});
  program.kernel("Init").store(once).body([](int& /*zero*/) {});
  program.kernel("Read").fetch(once).body(&ignore);
  program.kernel("Late").fetch(count(a)).store_if(once).body([](int age, Store<int>& again) {
    if (age == 150) {
      again.set(1);
    }
  });
  CHECK(message_of(std::move(program)) ==
        R"(once is stored twice: by "Init" and by "Late" at age 150)");
}

TEST_CASE("stores past the last age are discarded, even second ones") {
  FieldProgram program;
  const auto count = counter(program, "count", 9);
  const auto out = program.field<int>("out", {.ending = Ending::one});
  program.kernel("First").fetch(count(a)).store_final_if(out(a)).body(
      [](int age, Store<int>& copy) { store_final_if(age == 2, copy, age); });
  program.kernel("Second").fetch(count(a)).store(out(a + 3)).body(&copy_number);
  Numbers ages;
  record(program, out, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(count_to(3)));
}

TEST_CASE("a fetch that can never be met is a stall, though an endless source keeps the run busy") {
  FieldProgram program;
  const auto cells = program.field<int, 1>("cells", {.extents = {10}});
  const auto sums = program.field<int, 1>("sums", {.extents = {10}});
  program.kernel("Source").store_if(cells(a)[x]).body([](Store<int>& cell, Instance self) {
    if (self.age() < 4 || self.index(x) != 8) {
      cell.set(1);
    }
  });
  program.kernel("Step")
      .fetch(cells(a)[range<3>(x - 1)], Edge::wrap)
      .store(sums(a)[x])
      .body([](const Array<int, 1>& near, int& sum) { sum = near(1); });
  NumberRows ages;
  record(program, sums, ages);
  const Error error = failure_of(std::move(program));
  CHECK(std::regex_match(
      error.what(), std::regex(R"(stalled: "Step" at age 4 \[7\] waits for cells\(4\)\[8\], which )"
                               R"(nothing will store \(field_failure_test.cpp:\d+\))")));
  CHECK(error.node() == "Step");
  CHECK(ages.size() == on_rank_0(4U));
}

TEST_CASE(
    "a missing first age is a stall, and so is an age that a condition upstream has left out") {
  FieldProgram forgetful;
  const auto sums = forgetful.field<int>("sums");
  forgetful.kernel("Add")
      .fetch(counter(forgetful, "count", 5)(a))
      .fetch(sums(a))
      .store(sums(a + 1))
      .body([](int number, int sum, int& next) { next = sum + number; });
  CHECK(message_of(std::move(forgetful)) ==
        R"(stalled: "Add" at age 0 waits for sums(0), which nothing will store)");

  FieldProgram choosy;
  const auto count = counter(choosy, "count", 9);
  const auto some = choosy.field<int>("some");
  const auto copies = choosy.field<int>("copies");
  choosy.kernel("Pick").fetch(count(a)).store_if(some(a)).body([](int number, Store<int>& picked) {
    if (number != 6) {
      picked.set(number);
    }
  });
  choosy.kernel("Copy").fetch(some(a)).store(copies(a)).body(&copy_number);
  choosy.kernel("Join").fetch(count(a)).fetch(copies(a)).body(&ignore_both);
  CHECK(message_of(std::move(choosy)) ==
        R"(stalled: "Join" at age 6 waits for copies(6), which nothing will store)");
}

TEST_CASE("a whole fetch of a field that is only partly stored is a stall") {
  FieldProgram program;
  const auto in = row_source(program, "in", {count_to(6)}, 6);
  const auto out = program.field<int, 1>("out", {.extents = {8}});
  program.kernel("Copy").fetch(in(a)[x]).store(out(a)[x]).body(&copy_number);
  NumberRows ages;
  record(program, out, ages);
  CHECK(message_of(std::move(program)) ==
        R"(stalled: "Record" at age 0 waits for out(0)[6], which nothing will store)");
}

TEST_CASE("a kernel that waits for the seal of a set that it adds to is a stall") {
  FieldProgram program;
  const auto set = program.set<int>("set");
  program.kernel("Source").store(set(a)).body([](Array<int, 1>& added) { added.push_back(1); });
  program.kernel("Echo").fetch(set(a)[x]).store(set(a)).body(
      [](int number, Array<int, 1>& added) { added.push_back(number); });
  CHECK(message_of(std::move(program))
            .starts_with(
                R"(stalled: "Echo" at age 0 waits until nothing more can be stored to set(0))"));
}

TEST_CASE("of many failures the first by age and index is reported, after the earlier ages") {
  FieldProgram program;
  const auto pixels = program.field<int, 2>("pixels", {.extents = {12, 12}});
  const auto copies = program.field<int, 2>("copies", {.extents = {12, 12}});
  program.kernel("Source").store(pixels(a)).body([](Array<int, 2>& /*zeros*/) {});
  program.kernel("Copy")
      .fetch(pixels(a)[y][x])
      .store(copies(a)[y][x])
      .body([](int /*pixel*/, int& /*copy*/, Instance self) {
        if (self.age() >= 5 && self.index(x) + self.index(y) >= 14) {
          throw std::runtime_error("too far out");
        }
      });
  NumberRows ages;
  record(program, copies, ages);
  const Error error = failure_of(std::move(program));
  CHECK(error.node() == "Copy");
  CHECK(error.tag() == Tag{5, {{3, 11}}});
  CHECK(error.reason() == "too far out");
  CHECK(ages.size() == on_rank_0(5U));
}

TEST_CASE("a kernel that stores nothing is not called past its failure") {
  FieldProgram program;
  Numbers seen;
  program.kernel("Print")
      .fetch(row_source(program, "in", {{0, 1, 2}, {3, 4, 5}, {6}})(a)[x])
      .body([&seen](int number) { seen.push_back(throw_on(4)(number)); });
  CHECK(failure_of(std::move(program)).tag() == Tag{1, {{1}}});
  CHECK(seen == on_rank_0(count_to(4)));
}

TEST_CASE("reading or writing outside an array is an error") {
  for (const int position : {-1, 3}) {
    FieldProgram program;
    const auto out = program.field<int, 1>("out");
    program.kernel("Peek")
        .fetch(row_source(program, "in", {count_to(9)})(a)[range<3>(x)])
        .store(out(a)[x])
        .body([position](const Array<int, 1>& near, int& copy) { copy = near(position); });
    CHECK(failure_of(std::move(program)).reason() ==
          "position [" + std::to_string(position) + "] is outside an array of extents [3]");
  }
  FieldProgram program;
  program.kernel("Poke")
      .store(program.field<int, 2>("out", {.extents = {2, 3}})(0))
      .body([](Array<int, 2>& all) { all.at(1, 3) = 1; });
  CHECK(failure_of(std::move(program)).reason() ==
        "position [1][3] is outside an array of extents [2][3]");
}

TEST_CASE("a store must fit its field, and can only be final if that has an ending") {
  FieldProgram misfit;
  misfit.kernel("Init")
      .store(misfit.field<int, 2>("out", {.extents = {growing, 3}})(0))
      .body([](Array<int, 2>& all) { all.resize(2, 4); });
  CHECK(without_origins(failure_of(std::move(misfit)).reason()) ==
        "it stores an array of extents [2][4] to out(0), which takes [][3]");

  FieldProgram overrun;
  const auto small = overrun.field<int, 1>("small", {.extents = {4}});
  overrun.kernel("Copy")
      .fetch(row_source(overrun, "in", {count_to(9)})(a)[x])
      .store(small(a)[x])
      .body(&copy_number);
  CHECK(without_origins(failure_of(std::move(overrun)).reason()) ==
        "it stores to small(0)[4], which is outside that field");

  FieldProgram unending;
  const auto out = unending.field<int>("out");
  unending.kernel("End")
      .fetch(counter(unending, "count", 2)(a))
      .store_if(out(a))
      .body([](int age, Store<int>& copy) { copy.set_final(age); });
  CHECK(without_origins(failure_of(std::move(unending)).reason()) ==
        R"(its store to "out" is final, but that field has no Ending)");
}

TEST_CASE("a body that cannot be made fails the run, which still ends") {
  FieldProgram program;
  program.kernel("Write")
      .fetch(counter(program, "count", 1'000'000'000)(a))
      .body(deferred([]() -> void (*)(int) { throw std::runtime_error("no such folder"); }));
  CHECK(message_of(std::move(program)) ==
        R"(node "Write" failed to start on rank 0: no such folder)");
}

TEST_CASE("a kernel whose instances are not clear is refused where it is declared") {
  FieldProgram program;
  const auto plain = program.field<int, 1>("plain");
  const auto nested = program.field<int>("nested", {.ages = 2});
  const auto set = program.set<int>("set");
  const auto nothing = [](auto&&... /*anything*/) {};
  CHECK_THROWS_WITH(program.kernel("K").store(plain(0)[x]).body(nothing),
                    doctest::Contains("an index with no end"));
  CHECK_THROWS_WITH(program.kernel("K").fetch(plain[x]).body(nothing),
                    doctest::Contains("with no age"));
  CHECK_THROWS_WITH(program.kernel("K").fetch(nested(a)).body(nothing),
                    doctest::Contains("with no inner age"));
  CHECK_THROWS_WITH(program.kernel("K").store(nested(a)(b)).body(nothing),
                    doctest::Contains("has two ages"));
  CHECK_THROWS_WITH(program.kernel("K").store(set(0)[0]).body(nothing),
                    doctest::Contains("a store to a set has none"));
  CHECK_THROWS_WITH(program.kernel("K").step(x, 0).fetch(plain(a)[x]).body(nothing),
                    doctest::Contains("a step of 0"));
  CHECK_THROWS_WITH(program.kernel("K").fetch(plain(-1)).body(nothing),
                    doctest::Contains("ages start at 0"));
  CHECK_THROWS_WITH(FieldProgram().kernel("K").fetch(plain(a)).body(nothing),
                    doctest::Contains("another program's"));
  CHECK_THROWS_WITH(plain(a)(b), doctest::Contains("more ages than the 1"));
  CHECK_THROWS_WITH(range(x, y), doctest::Contains("the same index variable"));
  CHECK_THROWS_WITH((program.field<int, 1>("empty", {.extents = {0}})),
                    doctest::Contains("an extent of 0"));
}

}  // namespace
}  // namespace tagflow::testing
