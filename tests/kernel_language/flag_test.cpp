// Params as flags.

#include "kernel_language/everywhere.hpp"

namespace tagflow::testing {
namespace {

TEST_CASE("a param has its default until a flag gives it a value") {
  const Shell shell;
  CHECK(shell.must("test-faults --show").output == "012345 3 -128 18446744073709551615 0.5");
  CHECK(
      shell.must("test-faults --show --window 010 --tiny-number -7 --huge=1 --ratio 1e3").output ==
      "012345 10 -7 1 1000");
  CHECK(contains(shell.must("test-faults --show --tiny_number 9").output, " 3 9 "));
  CHECK(shell.must("test-faults --show=false").output == "012345");
}

TEST_CASE("the help has the params, with their defaults, and the runtime's flags") {
  const std::string help = Shell().must("example-life --help").output;
  CHECK(contains(help, "Cells along each side [16]"));
  CHECK(help.find("--steps") < help.find("--workers"));
  CHECK(contains(help, "--trace"));
}

TEST_CASE("a program says nothing on standard error unless it is asked to") {
  CHECK(Shell().must("example-life --workers 1").errors.empty());
  CHECK(contains(Shell().must("example-life --stats").errors, "Step"));
}

TEST_CASE("a flag that does not suit its param is a usage error, told once") {
  const Shell shell;
  shell.check_fails("test-faults --tiny-number 128", 2,
                    R"(--tiny-number: must be a whole number from -128 to 127, not "128")");
  shell.check_fails("test-faults --huge -1", 2, "--huge: must be a whole number from 0 to");
  shell.check_fails("test-faults --ratio 1,5", 2, "--ratio: must be a number");
  shell.check_fails(on_ranks(2) + "example-life --size 1.5", 2, "--size: must be a whole number");
  shell.check_fails("example-amplify --output out", 2, "--input is required");
}

TEST_CASE("a flag that leads to an impossible extent, step or rank is refused") {
  const Shell shell;
  shell.check_fails(on_ranks(2) + "example-life --size -1", 2, "\"board\" an extent of -1");
  shell.check_fails("test-faults --window 0", 2, "the params lead to 0 / 0");
  shell.check_fails("example-deadline --printer -1", 2, "the params lead to rank -1");
  shell.check_fails("example-filters --radius -1", 1, "ends before it begins (filters.p2g:");
}

}  // namespace
}  // namespace tagflow::testing
