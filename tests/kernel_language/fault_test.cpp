// What goes wrong as a program runs is told in the terms of its source.

#include "kernel_language/everywhere.hpp"

namespace tagflow::testing {
namespace {

/// The ages before the fault must have been printed.
void check_fault(const std::string& fault, const std::string& printed,
                 const std::vector<std::string>& parts) {
  for (const int ranks : {0, 3}) {
    const Finished finished = Shell().run(on_ranks(ranks) + "test-faults --fault " + fault);
    INFO(ranks, " ranks: ", finished.errors);
    CHECK(finished.status == 1);
    CHECK(finished.output.starts_with(printed));
    REQUIRE(finished.messages.size() == 1);
    for (const std::string& part : parts) {
      CHECK(contains(finished.messages.front(), part));
    }
  }
}

TEST_CASE("state of any C++ declaration lasts from age to age") {
  check_prints_everywhere("test-faults", "012345");
}

TEST_CASE("a second store names the field, the age, the index, and both kernels with their lines") {
  check_fault("twice", "01",
              {"sums(3)[5] is stored twice", R"(by "Meddle" at age 2 (faults.p2g:48))",
               R"(by "Step" at age 3 (faults.p2g:41))"});
}

TEST_CASE("a stall gives the line of its fetch") {
  check_fault("stall", "0123",
              {R"(stalled: "Step" at age 4 [6] waits for cells(4)[7], which nothing will store )"
               "(faults.p2g:35)"});
}

TEST_CASE("get and puts out of range are errors") {
  const std::string place = R"(node "Step" failed at age 2 [5])";
  check_fault("get", "01", {place, "position [3] is outside an array of extents [3]"});
  check_fault("puts", "01", {place, "position [-1] is outside an array of extents [2]"});
}

TEST_CASE("an exception from making state, or from finishing, fails the run") {
  check_fault("state", "", {"\"Print\"", "no luck"});
  check_fault("finish", "012345", {"\"Print\"", "no luck"});
}

}  // namespace
}  // namespace tagflow::testing
