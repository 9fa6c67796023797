#include <doctest/doctest.h>

#include "compiler/writing/declared_name.hpp"

using tagflow::compiler::declared_name;

TEST_CASE("the variable of a plain C++ declaration is found") {
  for (const char* text : {"int count = 1", " unsigned long count\n", "std::map<int, int> count",
                           "std::vector<int> count{1, 2}", "auto count = first(seed);"}) {
    CAPTURE(text);
    CHECK(declared_name(text) == "count");
  }
}

TEST_CASE("none is found where there may be several, or none") {
  for (const char* text :
       {"int one = 1, two", "int one, two = 2", "int one{1}, two{2}", "int seen(3)",
        "int spare[2] = {}", "auto [one] = pair", "using Count = int",
        "struct Tally { int count; } tally", "int* place", "int /* one */ two",
        "std::function<void(int)> call", "std::pair<int, int> one, two", ""}) {
    CAPTURE(text);
    CHECK(!declared_name(text));
  }
}
