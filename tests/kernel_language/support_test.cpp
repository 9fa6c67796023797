// What generated code calls, in the corners that no example reaches.

#include <doctest/doctest.h>
#include <tagflow/kernel_language.hpp>

#include <limits>

#include "support/files.hpp"
#include "support/temporary_folder.hpp"

namespace tagflow::testing {
namespace {

namespace p2g = detail::p2g;
using fields::Array;
using namespace kernel_language;
using namespace std::chrono_literals;

TEST_CASE("put grows an array, and puts does not") {
  Array<int16, 2> array;
  put(array, 7, 1, 2);
  CHECK(extent(array) == 2);
  CHECK(extent(array, 1) == 3);
  CHECK(get(array, 1, 2) == 7);
  CHECK(get(array, 0, 0) == 0);
  CHECK_THROWS_AS(puts(array, 7, 2, 0), std::out_of_range);
  CHECK_THROWS_AS(put(array, 7, -1, 0), std::out_of_range);
  CHECK_THROWS_AS(extent(array, 2), std::out_of_range);
  CHECK_THROWS_AS(resize(array, -1, 1), std::length_error);
}

TEST_CASE("an array that has grown is written out with no gaps") {
  Array<char, 2> letters;
  for (int column = 0; column < 3; ++column) {
    put(letters, 'a' + column, 0, column);
    put(letters, 'A' + column, 1, column);
  }
  Array<uint8, 1> bytes;
  p2g::append_bytes(bytes, letters);
  p2g::append_bytes(bytes, string());
  p2g::append_bytes(bytes, '!');
  CHECK(p2g::convert<string>(bytes) == "abcABC!");
  CHECK(get(p2g::convert<Array<int8, 1>>(string("\xFF")), 0) == -1);
}

TEST_CASE("timers are compared, moved and subtracted") {
  const p2g::Timer start;
  p2g::Timer timer;
  CHECK((timer == start));
  timer += 2s;
  timer -= 500ms;
  CHECK((timer - start == 1500ms));
  CHECK((start + 1.5s == timer));
  CHECK((timer - 1ns < timer));
  timer = start;
  CHECK((timer <= p2g::now));
}

TEST_CASE("arithmetic on params never overflows") {
  constexpr auto most = std::numeric_limits<int64>::max();
  CHECK(p2g::calculate(-7, '/', 2) == -3);
  CHECK(p2g::calculate(7, '%', 4) == 3);
  CHECK_THROWS_AS(p2g::calculate(most, '+', 1), UsageError);
  CHECK_THROWS_AS(p2g::calculate(most, '*', 2), UsageError);
  CHECK_THROWS_AS(p2g::calculate(-most - 1, '/', -1), UsageError);
  CHECK_THROWS_AS(p2g::whole(uint64{most} + 1), UsageError);
}

/// What each age of an input has, as text.
template <std::size_t count>
std::vector<string> units_of(std::string_view contents, const fields::FieldOptions& unit) {
  const TemporaryFolder folder;
  write_file(folder / "in", contents);
  fields::FieldProgram program;
  const auto input = p2g::Channels(program).input<char, count>("in", folder / "in", unit);
  std::vector<string> units;
  program.kernel("Note")
      .fetch(p2g::at_own_ages(input, unit.ages))
      .body([&units](const auto& value) {
        Array<uint8, 1> bytes;
        p2g::append_bytes(bytes, value);
        units.push_back(p2g::convert<string>(bytes));
      });
  Runtime({.sequential = true}).run(std::move(program));
  return units;
}

TEST_CASE("an input's unit is an element, a record, a line or the whole file") {
  using Units = std::vector<string>;
  CHECK(units_of<0>("abc", {}) == Units{"a", "b", "c"});
  CHECK(units_of<0>("abc", {.ages = 0}) == Units{"a"});
  CHECK(units_of<2>("abcdefgh", {.extents = {2, 2}}) == Units{"abcd", "efgh"});
  CHECK(units_of<1>("a\n\nb", {}) == Units{"a\n", "\n", "b"});
  CHECK(units_of<1>("a\n\nb", {.ages = 0}) == Units{"a\n\nb"});
  CHECK(units_of<1>("", {.ages = 0}) == Units{""});
  CHECK_THROWS_WITH(units_of<2>("abcdef", {.extents = {2, 2}}),
                    doctest::Contains("ends in the middle of a record of 4 bytes"));
  CHECK_THROWS_WITH(units_of<0>("", {.ages = 0}), doctest::Contains("ends before a record"));
}

}  // namespace
}  // namespace tagflow::testing
