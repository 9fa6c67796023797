#include <memory>
#include <stdexcept>
#include <string>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;

namespace {

struct Unsendable {
  int number = 0;
};

/// Claims to be copyable, as any struct with a vector does, but copying it would not compile.
struct Basket {
  std::vector<std::unique_ptr<int>> items;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(items);
  }
};

struct Picture {
  std::string caption;
  Buffer pixels;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(caption, pixels);
  }
};

/// Cannot be saved, or cannot be loaded, if its number is 3.
template <bool fails_to_save>
struct Fragile {
  int number = 0;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(number);
    if (number == 3 && Archive::is_saving::value == fails_to_save) {
      throw std::runtime_error("unlucky");
    }
  }
};

}  // namespace

TEST_CASE("move-only values pass through every skeleton") {
  std::vector<Basket> baskets(3);
  for (const int n : count_to(9)) {
    baskets[static_cast<std::size_t>(n / 3)].items.push_back(std::make_unique<int>(n));
  }
  using Pointer = std::unique_ptr<int>;
  const auto unpack = [](const Basket& basket, int /*parts*/) {
    std::vector<Pointer> copies;
    copies.reserve(basket.items.size());
    for (const Pointer& item : basket.items) {
      copies.push_back(std::make_unique<int>(*item));
    }
    return copies;
  };
  const auto pass = [](auto value) { return value; };
  const auto last = [](std::vector<Pointer> parts) { return std::move(parts.back()); };
  auto add_offset = [offset = std::make_unique<int>(10)](Pointer item) { return *item + *offset; };
  std::vector<int> results;
  runtime().run(pipeline(from(std::move(baskets)), pass, farm(pass), scm(3, unpack, pass, last),
                         std::move(add_offset), collect(results)));
  CHECK(results == on_rank_0(std::vector{12, 15, 18}));
}

TEST_CASE("within a rank, a value's contents are never copied") {
  const auto make = [](int /*n*/) {
    std::vector<int> numbers(100);
    const auto address = reinterpret_cast<std::uintptr_t>(numbers.data());
    return std::pair(address, std::move(numbers));
  };
  const auto is_in_place = [](const auto& pair) {
    return pair.first == reinterpret_cast<std::uintptr_t>(pair.second.data());
  };
  std::vector<bool> results;
  runtime().run(pipeline(from(count_to(20)),
                         on_rank(0, farm(pipeline(
                                        make, [](auto pair) { return pair; }, is_in_place))),
                         collect(results)));
  CHECK(results == on_rank_0(std::vector(20, true)));
}

TEST_CASE("large values of each kind cross ranks intact") {
  const auto paint = [](int n) {
    Picture picture{std::string(static_cast<std::size_t>(n) * 1000, 'x'), Buffer(2'000'000)};
    const std::span<int> pixels = picture.pixels.edit<int>();
    std::iota(pixels.begin(), pixels.end(), n);
    return picture;
  };
  const auto to_vector = [](const Picture& picture) {
    const std::span<const int> pixels = picture.pixels.view<int>();
    std::vector<long> numbers(pixels.begin(), pixels.end());
    numbers.push_back(std::ssize(picture.caption));
    return numbers;
  };
  std::vector<long> sums;
  runtime().run(pipeline(from(count_to(12)), paint, farm(to_vector),
                         [&sums](const std::vector<long>& numbers) {
                           sums.push_back(std::reduce(numbers.begin(), numbers.end()));
                         }));
  std::vector<long> expected;
  for (const long n : count_to(12)) {
    expected.push_back((500'000L * 499'999 / 2) + (500'000 * n) + (1000 * n));
  }
  CHECK(sums == on_rank_0(expected));
}

TEST_CASE("an unsendable type keeps its farm on the sink's rank") {
  std::vector<Unsendable> results;
  const Report report = runtime().run(
      pipeline(from(count_to(50)), farm(stage("wrap", [](int n) { return Unsendable{n}; })),
               collect(results)));
  CHECK(firings(report, "wrap").front() == 50);
  CHECK(results.size() == on_rank_0(50U));
}

TEST_CASE_TEMPLATE("a value that cannot cross fails its producer", Item, Fragile<true>,
                   Fragile<false>) {
  if (runtime().ranks() == 1 || is_sequential()) {
    return;
  }
  // Two serial stages are put on different ranks.
  std::vector<int> results;
  const Error error =
      failure_of(pipeline(endless_count(), stage("wrap", [](int n) { return Item{n}; }),
                          &Item::number, collect(results)));
  CHECK(error.node() == "wrap");
  CHECK(error.tag() == Tag{.age = 3});
  CHECK(error.reason().ends_with(": unlucky"));
  CHECK(results == on_rank_0(count_to(3)));
}

TEST_CASE("no value or kernel outlives its run, whether that succeeds or fails") {
  const auto split = [](const Counted& item, int parts) {
    std::vector<Counted> copies;
    std::generate_n(std::back_inserter(copies), parts, [&item] { return Counted(item.number()); });
    return copies;
  };
  const auto first = [](std::vector<Counted> parts) { return std::move(parts.front()); };
  const auto program = [&](int fatal) {
    auto compute = [fatal, held = Counted()](Counted part, Firing& firing) {
      if (part.number() == fatal && firing.tag().path.front() == Index{1}) {
        throw std::runtime_error("planted");
      }
      return part;
    };
    return pipeline(
        from(count_to(40)), [](int n) { return Counted(n); },
        scm(3, split, std::move(compute), first), [](const Counted& /*item*/) {});
  };
  runtime().run(program(-1));
  CHECK(Counted::alive == 0);
  const Error error = failure_of(program(20));
  CHECK(error.reason() == "planted");
  CHECK(Counted::alive == 0);
}
