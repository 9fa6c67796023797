#include "runtime/monitor_pace.hpp"

#include <doctest/doctest.h>

using namespace tagflow::detail;
using namespace std::chrono_literals;

TEST_CASE("the monitor slows down once all workers have been busy for a while, on few ranks") {
  const Clock::time_point start = Clock::now();
  MonitorPace on_few(2);
  MonitorPace on_many(16);
  on_few.hurry(start);
  on_many.hurry(start);
  CHECK(on_few.pause(start + 49ms) == 1500us);
  CHECK(on_few.pause(start + 51ms) == 6ms);
  CHECK(on_many.pause(start + 51ms) == 1500us);
  on_few.hurry(start + 1s);
  CHECK(on_few.pause(start + 1s) == 1500us);
}
