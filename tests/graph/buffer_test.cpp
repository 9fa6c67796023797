#include <doctest/doctest.h>
#include <tagflow/graph/buffer.hpp>

#include <algorithm>
#include <array>
#include <cstdint>
#include <limits>
#include <memory>
#include <numeric>
#include <stdexcept>

using tagflow::Buffer;

namespace {

Buffer counting_bytes(std::size_t size) {
  Buffer buffer(size);
  const auto bytes = buffer.edit<std::uint8_t>();
  std::iota(bytes.begin(), bytes.end(), std::uint8_t{0});
  return buffer;
}

}  // namespace

TEST_CASE("a copy of a buffer shares its bytes until it is edited") {
  const Buffer original = counting_bytes(100);
  Buffer copy = original;
  CHECK(copy.view().data() == original.view().data());

  copy.edit<std::uint8_t>()[7] = 99;
  CHECK(original.view<std::uint8_t>()[7] == 7);
  CHECK(copy.view<std::uint8_t>()[7] == 99);
  CHECK(copy.view<std::uint8_t>()[8] == 8);
}

TEST_CASE("a slice outlives its buffer, and is then edited in place") {
  Buffer slice = counting_bytes(100).slice(10, 5);
  const std::byte* before = slice.view().data();
  CHECK(std::ranges::equal(slice.view<std::uint8_t>(), std::array{10, 11, 12, 13, 14}));
  CHECK(slice.edit().data() == before);
}

TEST_CASE("a slice past the end is refused, also where the sum would wrap") {
  const Buffer buffer(10);
  CHECK(buffer.slice(10, 0).empty());
  CHECK_THROWS_AS(buffer.slice(6, 5), std::out_of_range);
  CHECK_THROWS_AS(buffer.slice(2, std::numeric_limits<std::size_t>::max()), std::out_of_range);
}

TEST_CASE("adopted memory is kept alive, and never written to") {
  auto memory = std::make_shared<std::array<std::byte, 4>>();
  const std::weak_ptr<void> watcher = memory;
  Buffer buffer = Buffer::adopt(*memory, memory);
  Buffer edited = buffer;
  edited.edit()[0] = std::byte{1};
  CHECK((*memory)[0] == std::byte{0});

  memory.reset();
  CHECK_FALSE(watcher.expired());
  buffer = Buffer();
  CHECK(watcher.expired());
}

TEST_CASE("a large buffer is aligned, and reused for a nearly equal size") {
  const auto address = [](const Buffer& buffer) {
    return reinterpret_cast<std::uintptr_t>(buffer.view().data());
  };
  const std::uintptr_t first = address(Buffer(3'000'000));
  CHECK(first % Buffer::alignment == 0);
  CHECK(address(Buffer(3'000'100)) == first);
}

TEST_CASE("an impossible size fails as an allocation") {
  CHECK_THROWS_AS(Buffer{std::numeric_limits<std::size_t>::max()}, std::bad_alloc);
}
