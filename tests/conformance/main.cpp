#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <memory>
#include <string>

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

}  // namespace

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
  return context.run();
}
