#include <functional>
#include <stdexcept>
#include <string>

#include "conformance/fixture.hpp"

using namespace tagflow;
using namespace tagflow::testing;
using namespace std::chrono_literals;

namespace {

class Recorder {
 public:
  Recorder(std::vector<int>& seen, bool fails_to_finish) : seen_(seen), fails_(fails_to_finish) {}

  void operator()(int number) { seen_.push_back(number); }

  void finish() {
    seen_.push_back(-1);
    if (fails_) {
      throw std::runtime_error("disk full");
    }
  }

 private:
  std::vector<int>& seen_;
  bool fails_;
};

}  // namespace

TEST_CASE("a kernel's exception ends an endless run on every rank, after the earlier ages") {
  const auto encode = [](int number, Firing& firing) {
    if (number == 17) {
      throw std::runtime_error("thrown on " + std::to_string(firing.rank()));
    }
    return number;
  };
  std::vector<int> results;
  const Error error =
      failure_of(pipeline(endless_count(), farm(stage("encode", encode)), collect(results)));
  const std::string rank = std::to_string(error.rank().value_or(-1));
  CHECK(error.what() == "node \"encode\" failed at age 17 on rank " + rank + ": thrown on " + rank);
  CHECK(error.node() == "encode");
  CHECK(error.tag() == Tag{.age = 17});
  CHECK(results == on_rank_0(count_to(17)));
  CHECK(call(
            runtime(), [](const std::string& text) { return text; }, std::string(error.what())) ==
        error.what());
}

TEST_CASE("a throw at each node in turn names that node, and the sink gets the ages before it") {
  const std::vector<std::string> names{"read",  "before", "split", "compute",
                                       "merge", "after",  "write"};
  for (const std::string& culprit : names) {
    CAPTURE(culprit);
    const auto step = [&culprit](const char* name) { return throw_on(name == culprit ? 6 : -1); };
    const auto split = [check = step("split")](int n, int /*parts*/) {
      return std::vector{check(n), n};
    };
    const auto merge = [check = step("merge")](const std::vector<int>& parts) {
      return check(parts[0]);
    };
    std::vector<int> results;
    const Error error = failure_of(pipeline(
        source("read",
               [n = 0, check = step("read")]() mutable { return std::optional(check(n++)); }),
        stage("before", step("before")), scm(2, split, stage("compute", step("compute")), merge),
        stage("after", step("after")),
        sink("write", [&results, check = step("write")](int n) { results.push_back(check(n)); })));
    CHECK(error.node() == culprit);
    CHECK(error.tag() == (culprit == "compute" ? Tag{6, {{0}}} : Tag{6, {}}));
    CHECK(error.reason() == "bad item 6");
    CHECK(results == on_rank_0(count_to(6)));
  }
}

TEST_CASE("the error of the earliest age is reported, even if it is thrown last") {
  const auto slow_first = [](int number, Firing& firing) {
    firing.sleep_for(number == 2 ? 30ms : 0ms);
    return number >= 2 ? throw_on(number)(number) : number;
  };
  const Error error = failure_of(pipeline(endless_count(), farm(slow_first), [](int /*n*/) {}));
  CHECK(error.reason() == "bad item 2");
}

TEST_CASE("a sink finishes after a failure, and its own error does not hide the first") {
  std::vector<int> seen;
  const Error error =
      failure_of(pipeline(endless_count(), farm(throw_on(2)), Recorder(seen, true)));
  CHECK(error.reason() == "bad item 2");
  CHECK(seen == on_rank_0(std::vector{0, 1, -1}));
}

TEST_CASE("a sink that fails to finish fails the run") {
  std::vector<int> seen;
  const Error error = failure_of(pipeline(from(count_to(2)), sink("write", Recorder(seen, true))));
  CHECK(error.what() == std::string(R"(node "write" failed to finish on rank 0: disk full)"));
  CHECK_FALSE(error.tag().has_value());
}

TEST_CASE("a sink that finishes with a Firing can tell a whole stream from a broken one") {
  struct Verdict {
    void operator()(int /*n*/) const {}
    void finish(Firing& firing) { whole = !firing.stop_token().stop_requested(); }
    std::optional<bool> whole;
  } verdict;
  runtime().run(pipeline(from(count_to(9)), farm(throw_on(-1)), std::ref(verdict)));
  CHECK(verdict.whole == on_rank_0(std::optional(true)));
  for (int fatal = 0; fatal < 9; ++fatal) {
    failure_of(pipeline(from(count_to(9)), farm(throw_on(fatal)), std::ref(verdict)));
    CHECK(verdict.whole == on_rank_0(std::optional(false)));
  }
}

TEST_CASE("a sink that is given by std::ref is finished too") {
  std::vector<int> seen;
  Recorder recorder(seen, false);
  runtime().run(pipeline(from(count_to(2)), std::ref(recorder)));
  CHECK(seen == on_rank_0(std::vector{0, 1, -1}));
}

TEST_CASE("anything can be thrown") {
  const Error error = failure_of(pipeline(endless_count(), [](int number) { throw number; }));
  CHECK(error.reason() == "an exception that is not a std::exception");
}

TEST_CASE("a kernel that starts a run gets an error, not a deadlock") {
  const auto nested = [](int /*n*/) {
    runtime().run(pipeline(from(count_to(1)), [](int /*n*/) {}));
  };
  CHECK(failure_of(pipeline(from(count_to(1)), nested))
            .reason()
            .starts_with("a kernel cannot start"));
}

TEST_CASE("ranks that start different programs all get an error" * doctest::test_suite("live")) {
  if (runtime().ranks() == 1) {
    return;
  }
  const bool is_odd_one = runtime().rank() == 1;
  const Error error =
      failure_of(pipeline(endless_count(), sink(is_odd_one ? "b" : "a", [](int /*n*/) {})));
  CHECK(error.reason().starts_with("rank 1 started a different program"));
}

TEST_CASE("a runtime that is destroyed early fails the others' next runs" *
          doctest::test_suite("live")) {
  for (Rank leaver = 0; leaver < runtime().ranks(); ++leaver) {
    Runtime second;
    CHECK(call(second, throw_on(-1), 5) == 5);
    for (int attempt = 0; attempt < 2 && second.rank() != leaver; ++attempt) {
      const std::string reason = "rank " + std::to_string(leaver) + " ended its runtime";
      CHECK_THROWS_WITH_AS(call(second, throw_on(-1), 5), doctest::Contains(reason.c_str()), Error);
    }
  }
}
