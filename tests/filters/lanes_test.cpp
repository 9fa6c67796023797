#include <doctest/doctest.h>
#include <tagflow/filters.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <random>
#include <span>
#include <vector>

#include "filters/running/width.hpp"

namespace tagflow {

using namespace filters;

namespace {

template <class T>
std::vector<T> awkward_numbers() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> numbers{0, 1, 2, 100};
  if constexpr (std::floating_point<T>) {
    const T whole = 1 / Limits::epsilon();
    for (const T number : {T(0), T(0.5), T(1.5), T(2.5), T(1), whole - T(0.5), whole, whole + 1,
                           Limits::max(), Limits::denorm_min(), Limits::infinity()}) {
      numbers.insert(numbers.end(), {number, -number});
    }
  }
  std::mt19937 random(1);
  while (numbers.size() < 2000) {
    const auto number = static_cast<int>(random() % 20'000) - (std::is_signed_v<T> ? 10'000 : 0);
    numbers.push_back(std::floating_point<T> ? static_cast<T>(number / 64.0)
                                             : static_cast<T>(number));
  }
  return numbers;
}

template <class T>
bool have_same_bits(std::span<const T> left, std::span<const T> right) {
  return std::ranges::equal(std::as_bytes(left), std::as_bytes(right));
}

/// Checks that `in_lanes(a, b)` gives the bits of `plainly(a, b)` for each two neighbours: in wide
/// lanes, in narrow ones, and one at a time.
template <class In, class InLanes, class Plainly>
void check_function(InLanes in_lanes, Plainly plainly) {
  using Out = std::invoke_result_t<Plainly, In, In>;
  const std::vector<In> numbers = awkward_numbers<In>();
  std::vector<Out> expected;
  for (std::size_t first = 0; first + 1 < numbers.size(); ++first) {
    expected.push_back(plainly(numbers[first], numbers[first + 1]));
  }
  const auto graph =
      simd_filter<In, Out>("lanes", {.pop = 1, .push = 1, .peek = 2}, [=](auto& in, auto& out) {
        const auto first = in.pop();
        out.push(in_lanes(first, in.peek(0)));
      });
  Runtime runtime({.workers = 1});
  for (const bool is_narrow : {true, false}) {
    detail::filters::avoid_wide_lanes(is_narrow);
    const Items<Out> results = FilterModule(runtime, graph).call(numbers);
    CHECK(have_same_bits<Out>(results, expected));
  }
  FilterModule module(runtime, graph);
  std::vector<Out> results(numbers.size());
  std::size_t count = 0;
  for (const In& number : numbers) {
    count += module.call({&number, 1}, std::span(results).subspan(count));
  }
  CHECK(have_same_bits<Out>(std::span(results).first(count), expected));
}

}  // namespace

TEST_CASE_TEMPLATE("each lane of floating-point numbers gets the bits of plain arithmetic", T,
                   float, double) {
  check_function<T>(
      [](auto a, auto b) { return (min(abs(a), 9) * 0.1) - (1 / max(b, 3)); },
      [](T a, T b) { return (std::min<T>(std::abs(a), 9) * T(0.1)) - (1 / std::max<T>(b, 3)); });
  check_function<T>([](auto a, auto b) { return select((a <= b) | (b == 2), floor(a), -b); },
                    [](T a, T b) { return a <= b || b == 2 ? std::floor(a) : -b; });
}

TEST_CASE_TEMPLATE("each lane of integers wraps around in its own type", T, std::uint8_t,
                   std::int16_t, std::int32_t, std::uint64_t) {
  check_function<T>(
      [](auto a, auto b) {
        return select((a > b) & (a != 100), ((a * b) + 200) >> 1, (a ^ b) / 3);
      },
      [](T a, T b) {
        const auto wrapped = static_cast<T>((a * b) + 200);
        return static_cast<T>(a > b && a != 100 ? wrapped >> 1 : (a ^ b) / 3);
      });
}

TEST_CASE("signed lanes wrap around too, whatever the compiler may assume of plain numbers") {
  check_function<int>(
      [](auto a, auto b) {
        return ((a * 0x1000'0000) / 0x0800'0000) + (~b % 7) + select(a < b, 1, -1);
      },
      [](int a, int b) {
        return (static_cast<int>(static_cast<unsigned>(a) << 28U) / 0x0800'0000) + (~b % 7) +
               (a < b ? 1 : -1);
      });
}

TEST_CASE("lanes can be kept on the heap") {
  check_function<float>([](auto a, auto b) { return sqrt(abs(std::vector{a, b, a}.at(1))); },
                        [](float /*a*/, float b) { return std::sqrt(std::abs(b)); });
  static_assert(alignof(Lanes<float, detail::filters::WideLanes>) == 32);
}

TEST_CASE("lanes convert as static_cast does, and can call any function") {
  check_function<std::uint8_t>(
      [](auto a, auto b) {
        return select(a >= b, convert<double>(a) / 4, convert<double>(convert<std::int8_t>(b)));
      },
      [](std::uint8_t a, std::uint8_t b) {
        return a >= b ? a / 4.0 : static_cast<std::int8_t>(b);
      });
  check_function<float>([](auto a, auto /*b*/) { return convert<std::uint8_t>(min(abs(a), 255)); },
                        [](float a, float /*b*/) {
                          return static_cast<std::uint8_t>(std::min(std::abs(a), 255.0F));
                        });
  const auto angle = [](std::int16_t a, std::int16_t b) { return std::atan2(a, b); };
  check_function<std::int16_t>([angle](auto a, auto b) { return each_lane(angle, a, b); }, angle);
}

}  // namespace tagflow
