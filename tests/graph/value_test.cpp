#include <doctest/doctest.h>
#include <tagflow/graph/tag.hpp>
#include <tagflow/graph/value_type.hpp>

#include <filesystem>
#include <map>
#include <memory>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

using namespace tagflow;
using namespace tagflow::detail;

namespace {

struct Plain {
  int number = 0;
};

struct Serialisable {
  std::string text;

  template <class Archive>
  void serialize(Archive& archive) {
    archive(text);
  }
};

struct LocalHandle : Serialisable {};

struct Foreign {};

struct Reporting {
  static std::size_t byte_size() { return 1000; }
};

template <class T>
T round_trip(T original) {
  ParcelWriter writer;
  value_type_of<T>.save(writer, Value::of(std::move(original)));
  const Parcel parcel = writer.finish();
  ParcelReader reader(parcel);
  return value_type_of<T>.load(reader).template take<T>();
}

}  // namespace

template <>
inline constexpr bool tagflow::sendable<LocalHandle> = false;

template <>
struct tagflow::ByteSize<Foreign> {
  static std::size_t of(const Foreign& /*foreign*/) { return 5000; }
};

static_assert(sendable<int> && sendable<std::string> && sendable<Buffer> && sendable<Serialisable>);
static_assert(sendable<std::map<std::string, std::vector<std::unique_ptr<Serialisable>>>>);
static_assert(sendable<std::tuple<int, std::optional<std::array<double, 3>>>>);
static_assert(sendable<std::shared_ptr<const Serialisable>>);
static_assert(!sendable<int*> && !sendable<std::string_view> && !sendable<std::span<int>>);
static_assert(!sendable<Plain> && !sendable<std::vector<Plain>> && !sendable<std::vector<int*>>);
static_assert(!sendable<std::map<int, std::pair<int, std::variant<int, Plain>>>>);
static_assert(!sendable<std::unique_ptr<std::exception>> && !sendable<std::weak_ptr<int>>);
static_assert(!sendable<std::shared_ptr<void>>);
static_assert(!sendable<LocalHandle> && !sendable<std::vector<LocalHandle>>);

TEST_CASE("a tag prints as its age and its path") {
  CHECK(to_string(Tag{.age = 412}) == "age 412");
  CHECK(to_string(Tag{.age = 412, .path = {{3}, {17}}}) == "age 412 [3][17]");
  CHECK(to_string(Tag{.age = 0, .path = {{1, 2, 3, 4}}}) == "age 0 [1,2,3,4]");
  CHECK_THROWS_AS(Index({1, 2, 3, 4, 5}), std::length_error);
}

TEST_CASE("tags are ordered by age, then from the outermost index in") {
  CHECK(Tag{1, {{9}}} < Tag{2, {{0}}});
  CHECK(Tag{1, {{2}, {9}}} < Tag{1, {{3}, {0}}});
}

TEST_CASE("a shared value is one object, which dies with its last handle") {
  auto object = std::make_shared<int>(7);
  const std::weak_ptr<int> watcher = object;
  Value first = Value::of(std::move(object));
  Value second = first.share();
  CHECK(&first.read<std::shared_ptr<int>>() == &second.read<std::shared_ptr<int>>());

  first = Value();
  CHECK_FALSE(watcher.expired());
  second = Value::of(3);
  CHECK(watcher.expired());
  CHECK(second.read<int>() == 3);
}

TEST_CASE("values of every shape survive being saved and loaded") {
  CHECK(round_trip(2.5) == 2.5);
  CHECK(round_trip(std::vector<float>()).empty());
  CHECK(round_trip(std::vector<bool>{true, false}) == std::vector<bool>{true, false});
  CHECK(round_trip(Serialisable{"text"}).text == "text");
  CHECK(*round_trip(std::make_unique<int>(5)) == 5);
}

TEST_CASE("a vector of numbers is sent from where it lies, and outlives its token") {
  std::vector<double> numbers(10'000);
  std::iota(numbers.begin(), numbers.end(), 0.5);
  Value value = Value::of(numbers);
  const double* address = value.read<std::vector<double>>().data();
  ParcelWriter writer;
  value_type_of<std::vector<double>>.save(writer, value);
  value = Value();

  const Parcel parcel = writer.finish();
  REQUIRE(parcel.attachments.size() == 1);
  CHECK(parcel.attachments.front().view<double>().data() == address);
  ParcelReader reader(parcel);
  CHECK(value_type_of<std::vector<double>>.load(reader).read<std::vector<double>>() == numbers);
}

TEST_CASE("a value's size counts what its containers hold") {
  const auto is_about = [](std::size_t size, std::size_t payload) {
    return size >= payload && size < payload + 200;
  };
  CHECK(byte_size(1.0) == 8);
  CHECK(is_about(byte_size(std::vector<int>(1000)), 4000));
  CHECK(is_about(byte_size(std::vector<std::string>(2, std::string(500, 'x'))), 1000));
  CHECK(is_about(byte_size(std::pair(Buffer(3000), std::optional(Buffer(2000)))), 5000));
  CHECK(is_about(byte_size(std::make_unique<Reporting>()), 1000));
  CHECK(is_about(byte_size(std::vector<Reporting>(3)), 3000));
  CHECK(is_about(byte_size(std::tuple(Foreign(), 1)), 5000));
  CHECK(is_about(byte_size(std::filesystem::path("a/b")), 0));
}
