#include "runtime/places.hpp"

#include <doctest/doctest.h>
#include <tagflow/graph/error.hpp>

using namespace tagflow::detail;

TEST_CASE("a list of places names ranks and hosts, with or without spaces") {
  CHECK(parse_places("").empty());
  CHECK((parse_places("camera=hostA, next state = 1,stage#2=10.0.0.1,\r\n") ==
         Places{{"camera", "hostA"}, {"next state", 1}, {"stage#2", "10.0.0.1"}}));
}

TEST_CASE("anything else is a usage error") {
  for (const char* text : {"camera", "=1", "camera=", "a=1,a=2"}) {
    CHECK_THROWS_AS(parse_places(text), tagflow::UsageError);
  }
}
