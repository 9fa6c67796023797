#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdlib>
#include <iostream>
#include <memory>
#include <string>
#include <utility>

#include "conformance/fixture.hpp"
#include "simulator/simulated_engine.hpp"

namespace {

tagflow::Runtime* suite_runtime = nullptr;

/// Five unequal ranks, whose events come in an order that the seed scrambles.
std::unique_ptr<tagflow::Runtime> simulated_runtime(const std::string& seed) {
  tagflow::detail::Machine machine{.workers = {1, 3, 2, 1, 1},
                                   .jitter = std::chrono::microseconds(300),
                                   .seed = std::stoull(seed)};
  if (const char* window = std::getenv("TAGFLOW_WINDOW")) {
    machine.window = std::stoul(window);
  }
  return std::make_unique<tagflow::Runtime>(tagflow::detail::make_simulated_engine(machine));
}

/// Fails the suite if a case leaves a value behind. Those that lie inline have nothing to leak.
class LeakWatch final : public doctest::IReporter {
 public:
  static inline bool has_found_leak = false;

  explicit LeakWatch(const doctest::ContextOptions& /*options*/) {}

  void test_case_start(const doctest::TestCaseData& test) override { name_ = test.m_name; }

  void test_case_end(const doctest::CurrentTestCaseStats& /*stats*/) override {
    const std::int64_t alive = tagflow::detail::boxes_alive();
    if (alive != 0 && !std::exchange(has_found_leak, true)) {
      std::cerr << alive << " values have outlived the runs of: " << name_ << '\n';
    }
  }

  void report_query(const doctest::QueryData& /*query*/) override {}
  void test_run_start() override {}
  void test_run_end(const doctest::TestRunStats& /*stats*/) override {}
  void test_case_reenter(const doctest::TestCaseData& /*test*/) override {}
  void test_case_exception(const doctest::TestCaseException& /*exception*/) override {}
  void test_case_skipped(const doctest::TestCaseData& /*test*/) override {}
  void subcase_start(const doctest::SubcaseSignature& /*subcase*/) override {}
  void subcase_end() override {}
  void log_assert(const doctest::AssertData& /*assertion*/) override {}
  void log_message(const doctest::MessageData& /*message*/) override {}

 private:
  std::string name_;
};

}  // namespace

REGISTER_LISTENER("leak watch", 0, LeakWatch);

tagflow::Runtime& tagflow::testing::runtime() {
  return *suite_runtime;
}

int main(int argc, char** argv) {
  const char* seed = std::getenv("TAGFLOW_TEST_SIMULATE");
  const auto runtime =
      seed != nullptr ? simulated_runtime(seed) : std::make_unique<tagflow::Runtime>(argc, argv);
  suite_runtime = runtime.get();
  doctest::Context context(argc, argv);
  if (seed != nullptr) {
    context.addFilter("test-suite-exclude", "live");
  }
  // The other ranks speak only of their failures.
  context.setOption("minimal", runtime->rank() != 0);
  const int status = context.run();
  return LeakWatch::has_found_leak ? EXIT_FAILURE : status;
}
