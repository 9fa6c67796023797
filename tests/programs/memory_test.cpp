#include <doctest/doctest.h>

#include "programs/shell.hpp"

using namespace tagflow::testing;

namespace {

/// The higher of two ranks' peaks, in MB.
double peak_of(const std::string& program, int length) {
  std::istringstream lines(
      Shell().must(on_ranks(2) + fmt::format("test-hoarder {} {}", program, length)).output);
  double peak = 0;
  for (double rank = 0, kibibytes = 0; lines >> rank >> kibibytes;) {
    peak = std::max(peak, kibibytes * 1.024e-3);
  }
  REQUIRE(peak > 0);
  return peak;
}

/// How full a window gets depends on timing, so the longer run may take `slack` MB more.
void check_flat(const std::string& program, int length, double slack) {
  const double short_peak = peak_of(program, length);
  const double long_peak = peak_of(program, 10 * length);
  MESSAGE(program, ": ", short_peak, " MB, and ", long_peak, " MB at ten times the length");
  CHECK(long_peak < short_peak + slack);
}

}  // namespace

// Unchecked, each longer run would hoard 1 GB or more.

TEST_CASE("a fast source does not flood a slow sink on another rank") {
  check_flat("slow-sink", 1000, 10);
}

TEST_CASE("an endless flat_map is read no faster than it is used") {
  check_flat("flat-map", 1000, 40);
}

TEST_CASE("a data farm's results do not pile up behind a slow first one") {
  check_flat("data-farm", 200, 15);
}

TEST_CASE("values of 100 MB do not pile up" * doctest::test_suite("slow")) {
  check_flat("large-values", 10, 300);
}

TEST_CASE("values of more than 2 GiB cross ranks" * doctest::test_suite("slow")) {
  CHECK(peak_of("giants", 1) > 2147);
}
