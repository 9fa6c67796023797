#include <doctest/doctest.h>

#include "runtime/progress_text.hpp"

using namespace tagflow::detail;

TEST_CASE("progress gives the count, the total, the rate and the time left") {
  CHECK(describe_progress({.done = 400, .total = 1000}, Seconds(2)) ==
        "400/1000 (40%), 200/s, 0:03 left");
  CHECK(describe_progress({.done = 1, .total = 1001}, Seconds(4)) ==
        "1/1001 (0%), 0.25/s, 1:06:40 left");
  CHECK(describe_progress({.done = 999, .total = 1000}, Seconds(1)).starts_with("999/1000 (99%)"));
}

TEST_CASE("progress promises nothing that it does not know") {
  CHECK(describe_progress({.done = 400}, Seconds(2)) == "400, 200/s");
  CHECK(describe_progress({.done = 400, .total = 300}, Seconds(2)) == "400, 200/s");
  CHECK(describe_progress({.done = 0, .total = 10}, Seconds(0)) == "0/10 (0%), 0.00/s");
  CHECK(draw_progress({.done = 0, .total = 0}, Seconds(1)) == "0, 0.00/s");
}

TEST_CASE("the bar fills with the share that is done") {
  CHECK(
      draw_progress({.done = 25, .total = 100}, Seconds(1)).starts_with("[#####---------------] "));
  CHECK(draw_progress({.done = 100, .total = 100}, Seconds(1)) ==
        "[####################] 100/100 (100%), 100/s");
}
