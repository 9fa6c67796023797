// What the fragments about fields, filters and modules take for granted, and what they must come
// to. Each page has a suite of its name, which runs on two ranks.

#include <doctest/doctest.h>
#include <tagflow/fields.hpp>
#include <tagflow/filters.hpp>

#include <cstdio>
#include <vector>

namespace tagflow::testing {
namespace {

using namespace tagflow::filters;
using Samples = std::vector<float>;

// The page's test reads what this prints.
TEST_CASE("heat spreads from the middle" * doctest::test_suite("fields")) {
  Runtime runtime;
#include "fields/top.inc"
}

TEST_CASE("fields take and give a stream's items" * doctest::test_suite("fields")) {
  using namespace tagflow::fields;
  using namespace tagflow::fields::variables;
  Runtime runtime;
  Samples changes;
  const auto read_levels = from(Samples{1, 4, 9});
  const auto print = collect(changes);
#include "fields/among-skeletons.inc"
  CHECK(changes == (runtime.rank() == 0 ? Samples{3, 5} : Samples()));
}

#include "filters/top.inc"

// The page's test writes the input, and reads the output.
TEST_CASE("two bands filter a file" * doctest::test_suite("filters")) {
  const Samples low{1, 1};
  const Samples high{-1, 1};
  Runtime runtime;
#include "filters/top-2.inc"
}

TEST_CASE("a host calls its modules" * doctest::test_suite("modules")) {
  using Picture = int;
  using Faces = std::vector<int>;
  const auto find_faces = [](Picture picture) { return Faces{picture, picture}; };
  const Picture picture = 1;
  const auto bands = fir({1, 2});
  const Samples samples{1, 2, 3};
  Samples results(3);
#include "modules/top.inc"
  CHECK(results == (runtime.rank() == 0 ? Samples{5, 8, 0} : Samples(3)));
}

}  // namespace
}  // namespace tagflow::testing
