// Each limit that the manual states, from both sides.

#include <doctest/doctest.h>

#include <chrono>
#include <functional>

#include "compiler/translate.hpp"

namespace tagflow::testing {
namespace {

/// `pattern` so many times, with a number of its own for `{0}`.
std::string repeated(std::string_view pattern, std::size_t count) {
  std::string text;
  for (std::size_t number = 0; number < count; ++number) {
    text += fmt::format(fmt::runtime(pattern), number);
  }
  return text;
}

/// `program` makes one of a given size, which must still fit into a file at `far_over`.
void check_limit(std::size_t limit, const std::function<std::string(std::size_t)>& program,
                 std::size_t far_over = 20'000) {
  CHECK(translate(program(limit)).error == "");
  for (const std::size_t size : {limit + 1, far_over}) {
    const std::string text = program(size);
    const auto start = std::chrono::steady_clock::now();
    const std::string error = translate(text).error;
    INFO(error);
    CHECK(holds(error, "limit of"));
    CHECK(std::chrono::steady_clock::now() - start < std::chrono::seconds(5));
  }
}

TEST_CASE("nesting is limited") {
  check_limit(32, [](std::size_t depth) {
    return "int32[" + repeated("(", depth) + "1" + repeated(")", depth) + "] cells; Go:";
  });
  check_limit(32, [](std::size_t depth) {
    return "Go:" + repeated(" if %{{ true %}} then", depth) + repeated(" end", depth);
  });
  check_limit(32, [](std::size_t depth) {
    return repeated("namespace n {{ ", depth) + "Go:" + repeated("}}", depth);
  });
}

TEST_CASE("a file, a name and an expression are limited in length") {
  check_limit(
      1 << 20, [](std::size_t size) { return std::string(size - 3, ' ') + "Go:"; }, 1 << 26);
  check_limit(128, [](std::size_t length) { return std::string(length, 'n') + ":"; });
  check_limit(64, [](std::size_t operands) {
    return "int32[1" + repeated("+1", operands - 1) + "] cells; Go:";
  });
  check_limit(64, [](std::size_t operands) {
    return "enum { one = " + repeated("-", operands - 1) + "1 } Go:";
  });
}

TEST_CASE("declarations, kernels and statements are limited in number") {
  check_limit(4096, [](std::size_t count) { return repeated("int8 f{0};", count - 1) + "Go:"; });
  check_limit(256, [](std::size_t count) { return repeated("K{0}: ", count); });
  check_limit(128, [](std::size_t count) {
    return "stdout out;" + repeated("K{0}: local int8 v; store out = v;", count);
  });
  check_limit(256, [](std::size_t count) { return "Go:" + repeated(" %{{ %}}", count); });
  check_limit(256, [](std::size_t count) {
    return "int8[] f; Go: local int8 v;" + repeated("store f[{0}] = v;", count - 1);
  });
}

TEST_CASE("dimensions, indices and ages are limited as in the runtime") {
  check_limit(4, [](std::size_t count) { return "int8" + repeated("[]", count) + " f; Go:"; });
  check_limit(
      4,
      [](std::size_t count) {
        return "int8[] f; Go:" +
               repeated("index x{0}; local int8 v{0}; fetch v{0} = f[x{0}];", count);
      },
      1000);
  check_limit(2, [](std::size_t count) {
    return "int8 f age; Go: local int8 v; store f" + repeated("(0)", count) + " = v;";
  });
}

}  // namespace
}  // namespace tagflow::testing
