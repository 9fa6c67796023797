#include <doctest/doctest.h>
#include <tagflow/filters.hpp>

#include <stdexcept>
#include <string>
#include <vector>

namespace tagflow {

using namespace filters;

static_assert(std::ranges::contiguous_range<Items<float>>);
static_assert(sendable<Items<std::string>>);
static_assert(!sendable<Items<int*>>);

TEST_CASE("items take a vector over where it lies, and their slices share it") {
  std::vector<int> numbers{1, 2, 3, 4};
  const int* first = numbers.data();
  const Items<int> middle = Items(std::move(numbers)).slice(1, 2);
  CHECK(middle.data() == first + 1);
  CHECK(middle == Items(std::vector{2, 3}));
  CHECK(byte_size(middle) == 2 * sizeof(int));
  CHECK_THROWS_AS(middle.slice(1, 2), std::out_of_range);
}

TEST_CASE("numbers are sent from where they lie, and other items one by one") {
  const Items<float> numbers(std::vector(1000, 0.5F));
  const detail::Parcel parcel = detail::pack(numbers);
  REQUIRE(parcel.attachments.size() == 1);
  CHECK(parcel.attachments.front().view<float>().data() == numbers.data());
  CHECK(detail::unpack<Items<float>>(parcel) == numbers);

  const Items<std::string> words(std::vector<std::string>{"", "one", std::string(100, 'x')});
  CHECK(detail::unpack<Items<std::string>>(detail::pack(words)) == words);
  CHECK(detail::unpack<Items<float>>(detail::pack(Items<float>())).empty());
}

}  // namespace tagflow
