#include <atomic>
#include <stdexcept>
#include <string>
#include <thread>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

struct Usage {
  std::atomic<int> built = 0;
  std::atomic<int> clashes = 0;
};

/// Neither copyable nor movable, and notices when two instructions hold it at once.
class Workbench {
 public:
  explicit Workbench(Usage& usage, std::chrono::microseconds pause) : usage_(usage), pause_(pause) {
    ++usage.built;
  }

  int operator()(int number, Firing& firing) {
    usage_.clashes += held_.exchange(true) ? 1 : 0;
    if (pause_ > 0us) {
      firing.sleep_for(pause_);
    }
    held_ = false;
    return number;
  }

 private:
  Usage& usage_;
  std::chrono::microseconds pause_;
  std::atomic<bool> held_ = false;
};

bool fired_here(const Report& report, std::string_view node) {
  return firings(report, node)[static_cast<std::size_t>(runtime().rank())] > 0;
}

}  // namespace

TEST_CASE("a deferred node is built only on the rank that fires it, and sources come first" *
          doctest::test_suite("live")) {
  std::string order;
  Usage usage;
  const auto open_input = [&order] {
    std::this_thread::sleep_for(5ms);
    order += "input ";
    return from(count_to(5));
  };
  const auto open_output = [&order] {
    order += "output";
    return [](int /*n*/) {};
  };
  const Report report = runtime().run(pipeline(
      deferred(open_input), [](int n) { return n; },
      stage("work", deferred([&usage] { return Workbench(usage, 0us); })), deferred(open_output)));
  CHECK(order == on_rank_0(std::string("input output")));
  CHECK(usage.built == (fired_here(report, "work") ? 1 : 0));
  CHECK(total_fired(report, "work") == 5);
}

TEST_CASE("no sink is built if a source cannot be") {
  const auto open_input = []() -> decltype(endless_count()) {
    throw std::runtime_error("no file");
  };
  bool touched = false;
  const auto open_output = [&touched] {
    touched = true;
    return [](int /*n*/) {};
  };
  const Error error =
      failure_of(pipeline(source("read", deferred(open_input)), deferred(open_output)));
  CHECK(error.what() == std::string(R"(node "read" failed to start on rank 0: no file)"));
  CHECK_FALSE(touched);
}

TEST_CASE("a stage that cannot be built stops an endless source, and nothing reaches the sink") {
  const auto open_model = []() -> Workbench { throw std::runtime_error("no model"); };
  std::vector<int> results;
  const Error error = failure_of(
      pipeline(endless_count(), [](int n) { return n; }, deferred(open_model), collect(results)));
  CHECK(error.reason() == "no model");
  CHECK(results.empty());
}

TEST_CASE("a per_worker object is built on first use, and then reused" *
          doctest::test_suite("live")) {
  Usage usage;
  const auto work = stage("work", per_worker([&usage] { return Workbench(usage, 0us); }));
  runtime().run(pipeline(from(count_to(0)), farm(work), [](int /*n*/) {}));
  CHECK(usage.built == 0);

  const Report report = runtime().run(pipeline(from(count_to(500)), farm(work), [](int /*n*/) {}));
  CHECK((usage.built > 0) == fired_here(report, "work"));
  // Up to 16 standbys may join in, if a busy machine holds up the source or the sink.
  CHECK(usage.built <= runtime().workers() + 16);
  CHECK(usage.clashes == 0);
}

TEST_CASE("a per_worker object is not lent out again while its instruction waits") {
  Usage usage;
  std::vector<int> results;
  runtime().run(pipeline(from(count_to(40)),
                         farm(per_worker([&usage] { return Workbench(usage, 500us); })),
                         collect(results)));
  CHECK(usage.clashes == 0);
  CHECK(results == on_rank_0(count_to(40)));
}

TEST_CASE("a per_rank object is built once, and its instructions take turns" *
          doctest::test_suite("live")) {
  Usage usage;
  std::vector<int> results;
  const auto work = stage("work", per_rank([&usage] { return Workbench(usage, 200us); }));
  const Report report = runtime().run(pipeline(from(count_to(40)), farm(work), collect(results)));
  CHECK(usage.built == (fired_here(report, "work") ? 1 : 0));
  CHECK(usage.clashes == 0);
  CHECK(results == on_rank_0(count_to(40)));
}
