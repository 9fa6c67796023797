// Each example against a plain loop, sequentially and on 1 to 4 ranks.

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <numeric>
#include <set>

#include "kernel_language/everywhere.hpp"

namespace tagflow::testing {
namespace {

using Numbers = std::vector<int>;

std::string labelled(std::string_view label, const Numbers& numbers) {
  return fmt::format("{}:{}{}\n", label, numbers.empty() ? "" : " ", fmt::join(numbers, " "));
}

using Cells = std::set<std::pair<int, int>>;

Cells next_generation(const Cells& alive, int size) {
  std::multiset<std::pair<int, int>> votes;
  for (const auto& [row, column] : alive) {
    for (const int neighbour : {0, 1, 2, 3, 5, 6, 7, 8}) {
      votes.emplace((row + (neighbour / 3) - 1 + size) % size,
                    (column + (neighbour % 3) - 1 + size) % size);
    }
  }
  Cells next;
  std::ranges::copy_if(votes, std::inserter(next, next.end()), [&](auto cell) {
    return votes.count(cell) == 3 || (votes.count(cell) == 2 && alive.contains(cell));
  });
  return next;
}

std::string life_by_plain_loop(int size, int steps) {
  const int m = size / 2;
  Cells alive{{m, m + 1}, {m, m + 2}, {m + 1, m}, {m + 1, m + 1}, {m + 2, m + 1}};
  for (int step = 0; step < steps; ++step) {
    alive = next_generation(alive, size);
  }
  std::string picture;
  for (int cell = 0; cell < size * size; ++cell) {
    picture += alive.contains({cell / size, cell % size}) ? "#" : ".";
    picture += cell % size == size - 1 ? "\n" : "";
  }
  return picture;
}

TEST_CASE("Life goes round its torus for so many steps") {
  check_prints_everywhere("example-life --size 23 --steps 100", life_by_plain_loop(23, 100));
  CHECK(Shell().must("example-life --steps 0").output == life_by_plain_loop(16, 0));
}

using Place = std::array<double, 2>;

std::vector<Place> moved_centres(const std::vector<Place>& points, std::vector<Place> centres) {
  std::vector<std::array<double, 3>> sums(centres.size());
  for (const Place& point : points) {
    const auto nearest = std::ranges::min_element(centres, {}, [&point](const Place& centre) {
      const double dx = centre[0] - point[0];
      const double dy = centre[1] - point[1];
      return (dx * dx) + (dy * dy);
    });
    auto& sum = sums[static_cast<std::size_t>(nearest - centres.begin())];
    sum = {sum[0] + point[0], sum[1] + point[1], sum[2] + 1};
  }
  std::ranges::transform(sums, centres.begin(),
                         [](auto sum) { return Place{sum[0] / sum[2], sum[1] / sum[2]}; });
  return centres;
}

TEST_CASE("k-means ends with the first round in which no centre moves") {
  std::vector<Place> points(500);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = {static_cast<double>(i * i * 7 % 101), static_cast<double>(i * 37 % 89)};
  }
  std::vector<std::vector<Place>> rounds{{points.begin(), points.begin() + 5}};
  do {
    rounds.push_back(moved_centres(points, rounds.back()));
  } while (rounds.back() != rounds[rounds.size() - 2]);
  REQUIRE(rounds.size() > 4);
  std::string expected;
  for (int round = 0; const std::vector<Place>& centres : rounds) {
    expected += fmt::format("{}:", round++);
    for (const auto& [x, y] : centres) {
      expected += fmt::format(" ({:.3f}, {:.3f})", x, y);
    }
    expected += '\n';
  }
  check_prints_everywhere("example-kmeans --count 500 --k 5", expected);
}

int pyramid_pixel(int frame, int level, int y, int x) {
  if (level == 0) {
    return ((x * y) + (40 * frame)) % 256;
  }
  int sum = 2;
  for (const int corner : {0, 1, 2, 3}) {
    sum += pyramid_pixel(frame, level - 1, (2 * y) + (corner / 2), (2 * x) + (corner % 2));
  }
  return sum / 4;
}

TEST_CASE("a pyramid has levels of its own for each frame, down to a single row") {
  std::string expected;
  for (int frame = 0; frame < 3; ++frame) {
    for (int level = 0; level < 5; ++level) {
      const int width = 45 >> level;
      const int height = 27 >> level;
      std::uint32_t checksum = 0;
      for (int pixel = 0; pixel < width * height; ++pixel) {
        const int value = pyramid_pixel(frame, level, pixel / width, pixel % width);
        checksum = (31 * checksum) + static_cast<std::uint32_t>(value);
      }
      expected +=
          fmt::format("frame {} level {}: {}x{} {}\n", frame, level, width, height, checksum);
    }
  }
  check_prints_everywhere("example-pyramid --width 45 --height 27", expected);
}

TEST_CASE("a set grows and shrinks, keeps duplicates and their order, and ends when it is empty") {
  check_prints_everywhere("example-factors --number 2520",
                          "pending: 2520\n"
                          "pending: 45 56\n"
                          "pending: 5 9 7 8\n"
                          "pending: 3 3 2 4\n"
                          "pending: 2 2\n"
                          "pending:\n"
                          "primes: 5 7 3 3 2 2 2\n");
}

constexpr int signal_length = 12;

/// The values of `sample` from 0 up to `count`.
Numbers tabulated(int count, const auto& sample) {
  Numbers numbers(static_cast<std::size_t>(count));
  std::iota(numbers.begin(), numbers.end(), 0);
  std::ranges::transform(numbers, numbers.begin(), sample);
  return numbers;
}

std::string filters_at(int age, int radius, int block) {
  const auto signal = [age](int x) { return ((x * x) + (5 * age)) % 17; };
  const auto sum = [](int first, int count, const auto& sample) {
    const Numbers terms = tabulated(count, [&](int term) { return sample(first + term); });
    return std::reduce(terms.begin(), terms.end());
  };
  const int width = (2 * radius) + 1;
  const auto moving_sums = [&](const auto& sample) {
    return tabulated(signal_length, [&](int x) { return sum(x - radius, width, sample); });
  };
  const auto wrapped = [&](int x) { return signal((x + signal_length) % signal_length); };
  const auto padded = [&](int x) { return x >= 0 && x < signal_length ? signal(x) : 0; };
  const auto clamped = [&](int x) { return signal(std::clamp(x, 0, signal_length - 1)); };
  const auto inner = [&](int x) { return sum(x, width, signal); };
  const auto of_block = [&](int x) { return sum(x - (x % block), block, signal); };
  const auto change = [&](int x) { return signal(x) - (((x * x) + (5 * age) - 5) % 17); };
  return labelled("wrapped", moving_sums(wrapped)) + labelled("padded", moving_sums(padded)) +
         labelled("clamped", moving_sums(clamped)) +
         labelled("inner", tabulated(signal_length - width + 1, inner)) +
         labelled("odd", tabulated(6, [&](int x) { return signal((2 * x) + 1); })) +
         labelled("mirrored", tabulated(signal_length, [&](int x) { return signal(11 - x); })) +
         labelled("blocks", tabulated(signal_length / block * block, of_block)) +
         (age == 0 ? "" : labelled("change", tabulated(signal_length, change)));
}

TEST_CASE("ranges, steps, edge rules and age offsets select what they say") {
  check_prints_everywhere("example-filters --radius 2 --block 5",
                          filters_at(0, 2, 5) + filters_at(1, 2, 5) + filters_at(2, 2, 5));
}

TEST_CASE("each row of a jagged field has its own length") {
  // OEIS A032741, A005101 and A000396.
  const Numbers proper_divisors{0, 1, 1, 2, 1, 3, 1, 3, 2, 3, 1, 5, 1, 3, 3, 4, 1, 5, 1, 5};
  std::string expected;
  for (int n = 1; const int count : proper_divisors) {
    const char* const kind = n == 12 || n == 18 || n == 20 ? "abundant" : "deficient";
    expected += fmt::format("{} has {} and is {}\n", n, count, n == 6 ? "perfect" : kind);
    ++n;
  }
  check_prints_everywhere("example-divisors --table.rows 20", expected + "2 dimensions: 20 by 5\n");
}

TEST_CASE("a frame takes one path within its deadline, and another past it") {
  check_prints_everywhere("example-deadline --frames 2 --work-ms 1 --budget-ms 100000",
                          "rank 0 shows frame 101\nrank 0 shows frame 102\n");
  check_prints_everywhere("example-deadline --frames 1 --work-ms 20 --budget-ms 10",
                          "frame 101 is dropped, and the run is overdue\n");
}

TEST_CASE("a pinned kernel fires on its rank") {
  const std::string command = "example-deadline --frames 1 --budget-ms 100000 --printer 2";
  CHECK(Shell().must(on_ranks(3) + command).output == "rank 2 shows frame 101\n");
}

TEST_CASE("the thesis's spellings and all ten number types are understood") {
  check_prints_everywhere("test-spellings",
                          "%} in a string, \"%}\" in a raw one\n"
                          "limits -128 255 -32768 65535 -2147483648 4294967295 "
                          "-9223372036854775808 18446744073709551615 0.25 1e+300\n"
                          "true 2x3 7\n"
                          "set 0 10 1 10 2 10\n"
                          "pixel 1 2 3, cube 1 3 5 7 9 11 13 15\n"
                          "kept 1 changed 2\n"
                          "sum 10 even 3\n");
}

}  // namespace
}  // namespace tagflow::testing
