#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "conformance/fixture.hpp"

namespace {
tagflow::Runtime* suite_runtime = nullptr;
}

tagflow::Runtime& tagflow::testing::runtime() {
  return *suite_runtime;
}

int main(int argc, char** argv) {
  tagflow::Runtime runtime(argc, argv);
  suite_runtime = &runtime;
  doctest::Context context(argc, argv);
  // The other ranks speak only of their failures.
  context.setOption("minimal", runtime.rank() != 0);
  return context.run();
}
