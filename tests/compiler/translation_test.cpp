// The properties of the generated C++ and DOT that running a program does not show.

#include <doctest/doctest.h>

#include <sstream>

#include "compiler/translate.hpp"

namespace tagflow::testing {
namespace {

std::string cpp_of_kernel(const std::string& statements) {
  const Translation result = translate(
      "param int32 r; int32[8] in, out, other age;\nStep: age a; local int32 v, row[8];\n" +
      statements);
  REQUIRE(result.error == "");
  return result.cpp;
}

/// The line that a C++ compiler takes the first one with `part` for.
int presumed_line(const std::string& cpp, std::string_view part) {
  std::istringstream lines(cpp);
  int number = 1;
  for (std::string line; std::getline(lines, line) && !holds(line, part);) {
    number = line.starts_with("#line ") ? std::stoi(line.substr(6)) : number + 1;
  }
  return number;
}

TEST_CASE("a range has its width in its type wherever that is constant") {
  CHECK(holds(cpp_of_kernel("index x; fetch row = in(a)[2*x - 1 : 2*(x + 3)] wrap;"),
              ".fetch(p2g_field_in(a)[p2g::range<8>(2 * x - 1)], p2g::Edge::wrap)"));
  CHECK(holds(cpp_of_kernel("index x; fetch row = in(a)[x : x + r];"), "[p2g::Range<0>{x, "));
}

TEST_CASE("a local is its target unless something may still change or read it") {
  CHECK(holds(cpp_of_kernel("%{ go(); %} store out(a) = row;"), ", 1>& row,"));
  CHECK(holds(cpp_of_kernel("store out(a) = row; %{ go(); %}"), "p2g_store_1 = row;"));
  const std::string twice = cpp_of_kernel("store out(a) = row; store other(a) = row;");
  CHECK(holds(twice, "p2g_store_1 = row;"));
  CHECK_FALSE(holds(twice, "p2g_store_2"));
}

TEST_CASE("stores in both branches share a target that every instance stores to") {
  const std::string cpp =
      cpp_of_kernel("if %{ v %} then store out(a) = row; else final store out(a + 0) = row; end");
  CHECK(holds(cpp, ".store_final_if(p2g_field_out(a))"));
  CHECK(holds(cpp, "p2g_store_1.set(std::move(row));"));
  CHECK(holds(cpp, "p2g_store_1.set_final(std::move(row));"));
  CHECK(holds(cpp, R"(("out", {.extents = {8}, .ages = 1, .ending = p2g::Ending::all}))"));
}

TEST_CASE("stores that one instance might both make keep apart, for the runtime to see") {
  const std::string store = "if %{ v %} then store out(a) = row; end ";
  const std::string cpp = cpp_of_kernel(store + store);
  CHECK(holds(cpp, "p2g_store_1.set(row);"));
  CHECK(holds(cpp, "p2g_store_2.set(std::move(row));"));
  CHECK(holds(cpp, ".store_if(p2g_field_out(a))"));
}

TEST_CASE("blocks, fetches and stores keep their lines, and blocks their columns") {
  const std::string cpp = cpp_of_kernel(
      "\nfetch row = in(a);\n%{ first();\n\n  second(); %}\n\nstore out(a) = row; %{ third(); %}");
  CHECK(presumed_line(cpp, ".fetch(") == 4);
  CHECK(presumed_line(cpp, "first();") == 5);
  CHECK(presumed_line(cpp, "second();") == 7);
  CHECK(presumed_line(cpp, ".store(") == 9);
  CHECK(presumed_line(cpp, "third();") == 9);
  CHECK(holds(cpp, "\n" + std::string(23, ' ') + "third();"));
}

TEST_CASE("only a timer that is assigned pins those who use it") {
  const std::string users = "timer t; Use: %{ use(t == now, other.t = 1); %} Ignore: ";
  CHECK_FALSE(holds(translate(users).cpp, ".on_rank"));
  CHECK(holds(translate(users).cpp, "const p2g::Timer t{};"));
  const std::string cpp = translate(users + "Set: %{ t += 1s; %}").cpp;
  const auto is_pinned = [&cpp](const std::string& kernel) {
    const std::size_t start = cpp.find(".kernel(\"" + kernel);
    return cpp.find(".on_rank(0)", start) < cpp.find(".body(", start);
  };
  CHECK(is_pinned("Use"));
  CHECK(is_pinned("Set"));
  CHECK_FALSE(is_pinned("Ignore"));
}

TEST_CASE("names of files, paths and help stay text") {
  const Translation result = translate(
      R"(file "a\"];\\N&lt;" in; param bool b help "\n"; Go: local int8 v; fetch v = in;)",
      "odd\"\n\\.p2g");
  CHECK(holds(result.cpp, R"(#line 1 "odd\"\012\\.p2g")"));
  CHECK(holds(result.cpp, R"("a\"];\\N&lt;")"));
  CHECK(holds(result.cpp, R"(p2g_param_b, "\012")"));
  CHECK(holds(result.dot, R"(file a\"];\\N&amp;lt;"];)"));
}

TEST_CASE("a graph has each kernel, field, fetch and store") {
  CHECK(translate(R"(
      int32[8] cells age one;
      namespace life {
        Step: age a; index x; local int32 near[], next;
          fetch near = cells(a)[x-1:x+1] wrap;
          if %{ true %} then final store cells(a+1)[x] = next; end
      })")
            .dot == R"~(digraph tagflow {
  field0 [shape=cylinder, label="cells\nint32[8] age one"];
  kernel0 [shape=box, label="life::Step"];
  field0 -> kernel0 [label=" (a)[x-1:x+1] wrap"];
  kernel0 -> field0 [label=" (a+1)[x]", style="dashed,bold"];
}
)~");
}

}  // namespace
}  // namespace tagflow::testing
