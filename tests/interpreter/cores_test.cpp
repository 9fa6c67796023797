#include "runtime/cores.hpp"

#include <doctest/doctest.h>

using namespace tagflow::detail;

TEST_CASE("ranks that see the same cores share them out") {
  const std::vector<Cores> ranks{{"a", {0, 1, 2}}, {"a", {0, 1, 2}}, {"b", {0, 1, 2}}};
  CHECK(share_cores(ranks) == std::vector{2, 1, 3});
}

TEST_CASE("there is a hint only if the ranks of a host together leave cores unused") {
  CHECK_FALSE(binding_hint(std::vector<Cores>{{"a", {0}, 2}, {"a", {1}, 2}}));
  CHECK(binding_hint(std::vector<Cores>{{"a", {0, 1}, 2}, {"b", {0}, 8}}) ==
        "mpirun has bound the ranks on b to 1 of its 8 cores; to use them all, add --bind-to none");
}
