// Which ages a kernel has, when they end, and in which order kernels take their turns.

#include <chrono>
#include <thread>

#include "conformance/field_fixture.hpp"

namespace tagflow::testing {
namespace {

NumberRows ring_by_plain_loop(int size, int steps) {
  NumberRows ages{count_to(size)};
  for (int step = 0; step < steps; ++step) {
    Numbers left = ages.back();
    Numbers next = ages.back();
    std::ranges::rotate(left, left.end() - 1);
    std::ranges::rotate(next, next.begin() + 1);
    std::ranges::transform(left, next, next.begin(),
                           [](int one, int other) { return (one + (2 * other)) % 1009; });
    ages.push_back(next);
  }
  return ages;
}

TEST_CASE("a field that feeds itself goes on until all its stores are final") {
  constexpr int size = 37;
  constexpr int steps = 40;
  for (const std::int64_t extent : {std::int64_t{size}, growing}) {
    FieldProgram program;
    const auto cells = program.field<int, 1>("cells", {.extents = {extent}, .ending = Ending::all});
    program.kernel("Init").store(cells(0)).body(
        [](Array<int, 1>& first) { first = array_of(count_to(size)); });
    program.kernel("Step")
        .fetch(cells(a)[range<3>(x - 1)], Edge::wrap)
        .store_final_if(cells(a + 1)[x])
        .body([](const Array<int, 1>& near, Store<int>& next, Instance self) {
          store_final_if(self.age() + 1 >= steps, next, (near(0) + (2 * near(2))) % 1009);
        });
    NumberRows ages;
    record(program, cells, ages);
    const Report report = runtime().run(std::move(program));
    CHECK(ages == on_rank_0(ring_by_plain_loop(size, steps)));
    CHECK(report.ages == steps + 1);
  }
}

/// Each cell counts down, and its store is final from 0 on.
NumberRows countdown(Ending ending) {
  FieldProgram program;
  const auto cells = program.field<int, 1>("cells", {.extents = {3}, .ending = ending});
  program.kernel("Init").store(cells(0)).body(
      [](Array<int, 1>& first) { first = array_of({4, 2, 3}); });
  program.kernel("Step")
      .fetch(cells(a)[x])
      .store_final_if(cells(a + 1)[x])
      .body([](int cell, Store<int>& next) { store_final_if(cell <= 1, next, cell - 1); });
  NumberRows ages;
  record(program, cells, ages);
  runtime().run(std::move(program));
  return ages;
}

TEST_CASE(
    "an age is the last once one of its stores is final, or all, and later ones are discarded") {
  CHECK(countdown(Ending::one) == on_rank_0(NumberRows{{4, 2, 3}, {3, 1, 2}, {2, 0, 1}}));
  CHECK(countdown(Ending::all) ==
        on_rank_0(NumberRows{{4, 2, 3}, {3, 1, 2}, {2, 0, 1}, {1, -1, 0}, {0, -2, -1}}));
}

TEST_CASE("a field may begin at a late age, skip ages, and end before its source does") {
  FieldProgram program;
  const auto count = counter(program, "count", 60);
  const auto some = program.field<int>("some", {.ending = Ending::one});
  program.kernel("Pick")
      .fetch(count(a))
      .store_if(some(a + 100))
      .body([](int number, Store<int>& picked) {
        if (number % 2 == 1) {
          store_final_if(number == 51, picked, number);
        }
      });
  Numbers ages;
  record(program, some, ages);
  runtime().run(std::move(program));
  Numbers expected = count_to(52);
  std::erase_if(expected, [](int number) { return number % 2 == 0; });
  CHECK(ages == on_rank_0(expected));
}

TEST_CASE(
    "a kernel may fetch earlier and later ages, and has no instance where they do not exist") {
  FieldProgram program;
  const auto count = counter(program, "count", 30);
  const auto spans = program.field<int>("spans");
  program.kernel("Span")
      .fetch(count(a - 2))
      .fetch(count(a + 20))
      .store(spans(a))
      .body([](int earlier, int later, int& span) { span = (100 * earlier) + later; });
  Numbers ages;
  program.kernel("Join").fetch(spans(a)).fetch(count(a)).body(
      [&ages](int span, int /*age*/) { ages.push_back(span); });
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(Numbers{22, 123, 224, 325, 426, 527, 628, 729}));
}

TEST_CASE("a join ends with the shorter of its sources") {
  FieldProgram program;
  const auto longer = counter(program, "longer", 25);
  const auto doubles = program.field<int>("doubles");
  program.kernel("Double")
      .fetch(counter(program, "shorter", 3)(a))
      .store(doubles(a))
      .body([](int number, int& twice) { twice = 2 * number; });
  Numbers ages;
  program.kernel("Add").fetch(longer(a)).fetch(doubles(a)).body([&ages](int one, int other) {
    ages.push_back(one + other);
  });
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(Numbers{0, 3, 6}));
}

TEST_CASE("every age may fetch one fixed age, and a field that has none") {
  FieldProgram program;
  const auto count = counter(program, "count", 20);
  const auto factor = program.field<int>("factor", {.ages = 0});
  const auto out = program.field<int>("out");
  program.kernel("Scale").fetch(count(a)).fetch(count(17)).fetch(factor).store(out(a)).body(
      [](int number, int fixed, int times, int& scaled) { scaled = (number * times) + fixed; });
  program.kernel("Init").store(factor).body([](int& times) { times = 100; });
  Numbers ages;
  record(program, out, ages);
  runtime().run(std::move(program));
  Numbers expected = count_to(20);
  std::ranges::transform(expected, expected.begin(),
                         [](int number) { return (100 * number) + 17; });
  CHECK(ages == on_rank_0(expected));
}

TEST_CASE("each outer age has inner ages of its own, however many it needs") {
  FieldProgram program;
  const auto count = counter(program, "count", 9);
  const auto orbit = program.field<int>("orbit", {.ages = 2, .ending = Ending::all});
  const auto steps = program.field<int>("steps");
  program.kernel("Begin")
      .fetch(count(a))
      .store_final_if(orbit(a)(0))
      .body([](int age, Store<int>& first) { store_final_if(age == 0, first, age + 1); });
  program.kernel("Step")
      .fetch(orbit(a)(b))
      .store_final_if(orbit(a)(b + 1))
      .store_if(steps(a))
      .body([](int number, Store<int>& next, Store<int>& length, Instance self) {
        const int following = number % 2 == 0 ? number / 2 : (3 * number) + 1;
        store_final_if(following == 1, next, following);
        if (number == 1) {
          length.set(static_cast<int>(self.age(b)));
        }
      });
  Numbers seen;
  program.kernel("Result").fetch(steps(a)).body([&seen](int length) { seen.push_back(-length); });
  program.kernel("Trace").fetch(orbit(a)(b)).body([&seen](int number, Instance self) {
    if (self.age() == 2) {
      seen.push_back(number);
    }
  });
  runtime().run(std::move(program));
  CHECK(seen == on_rank_0(Numbers{0, -1, 3, 10, 5, 16, 8, 4, 2, 1, -7, -2, -5, -8, -16, -3, -19}));
}

TEST_CASE("a source may count inner ages, for each outer age that it fetches") {
  FieldProgram program;
  const auto count = counter(program, "count", 4);
  const auto parts = program.field<int>("parts", {.ages = 2});
  program.kernel("Expand")
      .fetch(count(a))
      .store_if(parts(a)(b))
      .body([](int age, Store<int>& part, Instance self) {
        store_final_if(self.age(b) == age, part, (10 * age) + static_cast<int>(self.age(b)));
      });
  Numbers seen;
  program.kernel("Record").fetch(parts(a)(b)).body([&seen](int part) { seen.push_back(part); });
  runtime().run(std::move(program));
  CHECK(seen == on_rank_0(Numbers{0, 10, 11, 20, 21, 22, 30, 31, 32, 33}));
}

TEST_CASE("kernels that store nothing take turns by age, then as declared, then by index") {
  FieldProgram program;
  const auto rows = program.field<int, 1>("rows", {.extents = {2}});
  const auto late = program.field<int, 1>("late");
  const auto all = program.set<int>("all", {.ages = 0});
  std::string seen;
  program.kernel("Summary").fetch(all).body(
      [&](const Array<int, 1>& set) { seen += "=" + std::to_string(set.size()); });
  program.kernel("Greeting").body([&] { seen += "hi "; });
  program.kernel("Late").fetch(late(a)[x]).body([&](int number) {
    seen += "L" + std::to_string(number) + " ";
  });
  program.kernel("Early").fetch(rows(a)[x]).body([&](int number) {
    seen += "E" + std::to_string(number) + " ";
  });
  program.kernel("Delay")
      .fetch(rows(a)[x])
      .store(late(a)[x])
      .store(all)
      .body([](int number, int& copy, Array<int, 1>& added, Instance self) {
        self.firing().sleep_for(std::chrono::milliseconds(self.index(x) == 0 ? 2 : 0));
        copy = number;
        added.push_back(number);
      });
  program.kernel("Source").store_if(rows(a)[x]).body([](Store<int>& next, Instance self) {
    store_final_if(self.age() == 1, next, static_cast<int>((10 * self.age()) + self.index(x)));
  });
  runtime().run(std::move(program));
  CHECK(seen == on_rank_0(std::string("hi L0 L1 E0 E1 L10 L11 E10 E11 =4")));
}

TEST_CASE("a kernel that holds state sees its instances by age and index") {
  FieldProgram program;
  const auto in = row_source(program, "in", NumberRows(12, {1, 2, 3}));
  const auto copies = program.field<int, 1>("copies");
  const auto sums = program.field<int, 1>("sums");
  program.kernel("Copy").fetch(in(a)[x]).store(copies(a)[x]).body([](int number, int& copy) {
    copy = number;
  });
  program.kernel("Sum")
      .fetch(copies(a)[x])
      .store(sums(a)[x])
      .body([total = 0](int number, int& sum) mutable { sum = total += number; });
  NumberRows ages;
  record(program, sums, ages);
  runtime().run(std::move(program));
  NumberRows expected;
  for (int before = 0; before < 72; before += 6) {
    expected.push_back({before + 1, before + 3, before + 6});
  }
  CHECK(ages == on_rank_0(expected));
}

TEST_CASE("a kernel that holds state may wait for its own stores") {
  FieldProgram program;
  const auto chain = program.field<int, 1>("chain", {.extents = {5}});
  program.kernel("Begin")
      .fetch(counter(program, "count", 2)(a))
      .store(chain(a)[0])
      .body([](int age, int& first) { first = age; });
  program.kernel("Link")
      .fetch(chain(a)[x - 1])
      .store(chain(a)[x])
      .fetch(chain(a)[0])
      .body([calls = 0](int before, int& next, int /*first*/) mutable { next = before + ++calls; });
  NumberRows ages;
  record(program, chain, ages);
  runtime().run(std::move(program));
  CHECK(ages == on_rank_0(NumberRows{{0, 1, 3, 6, 10}, {1, 6, 12, 19, 27}}));
}

class Journal {
 public:
  explicit Journal(std::string& text) : text_(&(text += "open ")) {}
  void operator()(int number) { *text_ += std::to_string(number) + " "; }
  void finish() { *text_ += "finish"; }

 private:
  std::string* text_;
};

TEST_CASE("a deferred body is made on its rank alone and finished, even with no instance") {
  for (const int length : {0, 3}) {
    FieldProgram program;
    const auto numbers = program.field<int>("numbers");
    program.kernel("Read").store_if(numbers(a)).body([length](Store<int>& next, Instance self) {
      if (self.age() < length) {
        next.set(age_of(self));
      } else {
        self.mark_last();
      }
    });
    std::string text;
    program.kernel("Write").fetch(numbers(a)).body(deferred([&text] { return Journal(text); }));
    const Report report = runtime().run(std::move(program));
    CHECK(text == on_rank_0(std::string(length == 0 ? "open finish" : "open 0 1 2 finish")));
    CHECK(report.ages == length);
  }
}

TEST_CASE("a source and a recurrence keep within a window of a slow sink") {
  FieldProgram program;
  const auto count = program.field<int>("count", {.ending = Ending::all});
  std::atomic<int> newest = 0;
  program.kernel("Init").store(count(0)).body([](int& /*zero*/) {});
  program.kernel("Step")
      .fetch(count(a))
      .store_final_if(count(a + 1))
      .body([&newest](int number, Store<int>& next) {
        newest = number;
        store_final_if(number == 60, next, number + 1);
      });
  int greatest_lead = 0;
  program.kernel("Dawdle").fetch(count(a)).body([&](int number, Instance self) {
    self.firing().sleep_for(std::chrono::microseconds(300));
    greatest_lead = std::max(greatest_lead, newest - number);
  });
  runtime().run(std::move(program));
  CHECK(greatest_lead <= 16);
}

TEST_CASE("a cancellation ends an endless recurrence and an endless source" *
          doctest::test_suite("live")) {
  FieldProgram program;
  const auto ticks = program.field<int>("ticks");
  const auto sums = program.field<int, 1>("sums", {.extents = {8}});
  program.kernel("Tick").store(ticks(a)).body([](int& /*tick*/) {});
  program.kernel("Init").store(sums(0)[x]).body([](int& /*zero*/) {});
  program.kernel("Step").fetch(sums(a)[x]).store(sums(a + 1)[x]).body([](int sum, int& next) {
    next = sum + 1;
  });
  Numbers seen;
  std::atomic<bool> is_under_way = runtime().rank() != 0;
  program.kernel("Watch").fetch(sums(a)[7]).body([&](int sum) {
    seen.push_back(sum);
    is_under_way = sum >= 20;
  });
  if (is_sequential()) {
    return;
  }
  Run run = runtime().start(std::move(program));
  while (!is_under_way) {
    std::this_thread::yield();
  }
  if (runtime().rank() == 0) {
    run.cancel();
  }
  CHECK(run.wait().cancelled);
  CHECK(seen == count_to(static_cast<int>(seen.size())));
}

}  // namespace
}  // namespace tagflow::testing
