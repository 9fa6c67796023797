// What each mistake is told, and where.

#include <doctest/doctest.h>

#include "compiler/translate.hpp"

namespace tagflow::testing {
namespace {

/// `marked` is a program with `@` where the caret belongs.
void check_refused(std::string marked, std::string_view message) {
  INFO(marked);
  const std::size_t mark = marked.find('@');
  const std::string before = marked.substr(0, mark);
  const std::string place = fmt::format(
      "t.p2g:{}:{}: error: ", std::ranges::count(before, '\n') + 1, mark - before.rfind('\n'));
  const std::string error = translate(marked.erase(mark, 1)).error;
  CHECK(error.substr(0, error.find('\n')) == place + std::string(message));
}

/// The same, for the statements of a kernel that has some fields to use.
void check_statements_refused(const std::string& marked, std::string_view message) {
  check_refused(
      "int32 once; int32[8] cells age; int32[] list age; int32 set bag age; stdin in; stdout out;\n"
      "struct Point { int32 x; } Point[8] points;\n"
      "Step: age a; local int32 value, row[];\n" +
          marked,
      message);
}

TEST_CASE("an error has its file, line and column, the line, a caret and a suggestion") {
  CHECK(translate("int32[8] cells;\nStep:\n  index x;\n  local int32 v;\n  fetch v = cels[x];\n",
                  "life.p2g")
            .error ==
        "life.p2g:5:13: error: there is no field named \"cels\"; did you mean \"cells\"?\n"
        "  fetch v = cels[x];\n"
        "            ^\n");
}

TEST_CASE("a misspelt name gets a suggestion of its own kind") {
  check_statements_refused("fetch @vaule = once;",
                           R"(there is no local named "vaule"; did you mean "value"?)");
  check_statements_refused(
      "index column; fetch value = cells(a)[@colum];",
      R"(there is no index, param or constant named "colum"; did you mean "column"?)");
  check_statements_refused("local @flaot32 real;",
                           R"(there is no type named "flaot32"; did you mean "float32"?)");
  check_statements_refused("fetch value = @nothing;", R"(there is no field named "nothing")");
  check_statements_refused("index x; fetch value = cells(a)[x]; Next: on rank @Step::x;",
                           R"(there is no param or constant named "Step::x")");
  check_refused("string name@\nGo:", R"(expected ";")");
  check_statements_refused("fetch value = @row;", R"("row" is a local, and no field)");
  check_refused("namespace blur { int32 image; } Show: local int32 v; fetch v = @image;",
                R"(there is no field named "image"; did you mean "blur::image"?)");
  check_refused("%{ #include <vector> %} @int23 number; Go:",
                R"(there is no type named "int23"; did you mean "int32"? )"
                R"(If a header has it, write "::int23")");
}

TEST_CASE("a misspelt keyword is blamed, and not what follows it") {
  check_statements_refused("@fecth value = once;",
                           R"(unknown word "fecth"; did you mean "fetch"?)");
  check_statements_refused("@indx x;\nfetch value = once;",
                           R"(unknown word "indx"; did you mean "index"?)");
  check_statements_refused("fetch value = cells(a)[0] @warp;",
                           R"(expected ";", not "warp"; did you mean "wrap"?)");
  check_statements_refused("if %{ true %} @than end",
                           R"(expected "then", not "than"; did you mean "then"?)");
  check_refused("int32 cells age @al;", R"(expected ";", not "al"; did you mean "all"?)");
}

TEST_CASE("what is left open is shown where it began, and a lost semicolon where it belongs") {
  check_statements_refused("fetch value = once@\nstore once = value;", R"(expected ";")");
  check_statements_refused("if %{ true %} then@\n", R"(expected "end", not the end of the file)");
  check_statements_refused(
      "@%{ value = 1; // done %}\n%{ %}",
      R"(this block has no "%}"; one in a comment or a string does not count)");
  check_statements_refused("%{ @R\"x( %}", "this raw string has no end");
  check_statements_refused("@/* fetch", "this comment has no end");
  check_statements_refused("state @int count{0;",
                           R"(this declaration has no ";" outside its brackets)");
  check_refused("file @\"name;\n", "this string does not end on its line");
  check_refused(R"(file "C:@\data" in;)", R"(a string's escapes are \", \\, \n and \t)");
}

TEST_CASE("statements belong in kernels, and a program needs one") {
  check_refused("@// nothing\n", R"(the program has no kernel; one starts with "Name:")");
  check_refused("int32 once; @local int32 value;",
                R"("local" belongs in a kernel, which starts with "Name:")");
  check_statements_refused("if %{ true %} then @fetch value = once; end",
                           R"("fetch" cannot be conditional; move it before the "if")");
  check_statements_refused("on rank 0; @on rank 1;", R"(a kernel has at most one "on")");
  check_statements_refused("local int32 more @= 3;",
                           "this starts as zero; give it a value in a C++ block");
}

TEST_CASE("a name is declared once, and must be one that C++ can have") {
  check_refused("Step:\nint32 @Step;", R"("Step" is already a kernel, declared on line 1)");
  check_statements_refused("index @a;", R"("a" is already an age, declared on line 3)");
  check_statements_refused("local int32 @new;",
                           R"("new" is reserved in C++ blocks; choose another name)");
  check_refused("struct S { int8 x, @x; } Go:", R"("x" is already a member)");
  check_refused("enum @int8 { one } Go:", R"("int8" is already a type of the language)");
  check_refused("stdin one; stdin @two; Go:",
                R"(a program has one "stdin", which any kernel may fetch)");
}

TEST_CASE("ages must agree with the field and with the kernel") {
  check_statements_refused("fetch value = @once(a);",
                           R"("once" has no ages; add "age" to its declaration on line 1)");
  check_statements_refused("fetch row = @cells;",
                           R"~("cells" needs an age, as in "cells(a)" or "cells(0)")~");
  check_statements_refused("fetch row = cells(a);\nstore @cells(a)(0) = row;",
                           R"("cells" has 1 age on line 4, and 2 ages here)");
  check_statements_refused("fetch row = cells(@2 * a);",
                           R"(an age can only have an offset, as in "a + 1")");
  check_statements_refused("fetch row = cells(@-1);",
                           "a fixed age must be from 0 to 2147483647, and this is -1");
  check_statements_refused("age b; fetch row = cells(@b);",
                           R"("b" is the kernel's inner age, and cannot be a field's outer one)");
  check_statements_refused("age @b; store cells(a)(b) = row;",
                           "a kernel with two ages needs a fetch that uses the outer one");
  check_statements_refused("index x; fetch row = cells(@x);",
                           R"("x" is an index, and no age, param or constant; did you mean "a"?)");
  check_statements_refused("fetch value = cells[0]@(a);",
                           R"(an age comes before the indices, as in "cells(a)[x]")");
}

TEST_CASE("an index is linear, inside its field, and has an end") {
  const std::string_view not_linear =
      "this must have the form k*x + c, with one variable that is not divided";
  check_statements_refused("index x, y; fetch value = cells(a)[@x + y];", not_linear);
  check_statements_refused("index x; fetch value = cells(a)[@x * x];", not_linear);
  check_statements_refused("index x; fetch value = cells(a)[@x / 2];", not_linear);
  check_statements_refused("fetch value = cells(a)[@1 % 0];", "this divides by zero");
  check_statements_refused("fetch value = cells(a)[@0x7fffffffffffffff + 1];",
                           "this number does not fit in 64 bits");
  check_statements_refused("fetch row = cells(a)[@6:8];", "index 8 is outside the field");
  check_statements_refused("fetch value = cells(a)[0][@0];",
                           R"("cells" has 1 dimension, so this index is one too many)");
  check_statements_refused("index x; fetch row = cells(a)[x-1:@2];",
                           "the ends of a range may differ only in their offsets, as in [x-1:x+1]");
  check_statements_refused("index x; fetch row = cells(a)[x:@x-1];",
                           "the width of a range must be from 1 to 2147483647, and this is 0");
  check_statements_refused("index x; fetch row = cells(a)[x:8@:8];",
                           R"(a range has two ends; for a stride, declare "index x step 8")");
  check_statements_refused("index x step @0;",
                           "a step must be from 1 to 2147483647, and this is 0");
  check_statements_refused("fetch row = cells(a) @pad;", "an edge rule needs an index");
  check_statements_refused(
      "index @x; store list(a)[x] = value;",
      R"("x" has no end; use it in a fetch, or in a store whose extent is fixed)");
}

TEST_CASE("a local must suit what it is fetched from or stored to") {
  check_statements_refused("fetch @value = cells(a);",
                           R"(cannot fetch "value": int32[8] does not convert to int32)");
  check_statements_refused("local int32[4] half; store cells(a) = @half;",
                           R"(cannot store "half": int32[4] does not convert to int32[8])");
  check_statements_refused("local int8[] bytes; fetch @bytes = list(a);",
                           R"(cannot fetch "bytes": int32[] does not convert to int8[])");
  check_statements_refused("fetch @value = points[0];",
                           R"(cannot fetch "value": Point does not convert to int32)");
  check_statements_refused("local string text; store list(a) = @text;",
                           R"(cannot store "text": string does not convert to int32[])");
  check_statements_refused("fetch value = once; fetch @value = once;",
                           R"("value" is fetched already; each fetch needs a local of its own)");
}

TEST_CASE("a store that could only fail is refused") {
  check_statements_refused("store once = value;\nstore @once = value;",
                           "line 4 has stored to this already");
  check_statements_refused(
      "union bag(a) = row;\nunion @bag(a) = value;",
      "line 4 may add to this set at the same age; add all the elements through one local");
  check_statements_refused("@union list(a) = row;", R"("list" is no set; use "store")");
  check_statements_refused("store bag(a)[@0] = value;", "a store to a set has no index");
  check_statements_refused(
      "fetch row = list(a); @final store once = value;",
      R"(this store cannot be final: "once" has no last age, and "Step" is no source)");
  check_statements_refused("fetch row = list(a); @final;",
                           R"("final;" ends a source, which has an age that no fetch gives)");
}

TEST_CASE("a file is read in one unit, or else written") {
  check_statements_refused("fetch value = @out;", R"("out" is an output, and cannot be fetched)");
  check_statements_refused("store @in = value;", R"("in" is an input, and cannot be stored to)");
  check_statements_refused("store out(@a + 1) = value;",
                           "an output is written at its kernel's own age");
  check_statements_refused("local string line; fetch value = in(a);\nfetch line = @in(a);",
                           R"("in" is read as int32 on line 4, and as uint8[] here)");
  check_statements_refused(
      "fetch row = @in(a);",
      R"(only bytes can be read by the line; give "row" a fixed extent to read records)");
  check_refused("param int32 path; file @path data; Go:",
                R"("path" is of type int32, and a path is a string)");
}

TEST_CASE("params, constants and members must have values that can be known") {
  check_refused("param int8 small = @128; Go:", "this is no value of type int8");
  check_refused("param uint8 small = @-1; Go:", "this is no value of type uint8");
  check_refused("param float32 huge = @1e39; Go:", "this is no value of type float32");
  check_refused("param string name = @3; Go:", "this is no value of type string");
  check_refused("param bool @help; Go:", R"("help" cannot be a flag of the program's own)");
  check_refused("param float32 size; int32[@size] cells; Go:",
                R"("size" is of type float32, and this needs a whole number)");
  check_refused("param int32 size; enum { @half = size / 2 } Go:",
                "a constant cannot depend on params");
  check_refused("struct Row { int32[] @cells; } Go:",
                "a member's extents must be fixed, and cannot depend on params");
  check_refused("@string name; Go:",
                "only a local or a param can be a string; use an array of uint8");
}

TEST_CASE("the users of a timer that is assigned cannot be on another rank") {
  check_refused("timer t; Set: %{ t = now; %} Get: on rank @1; %{ late = t < now; %}",
                R"(this kernel runs on rank 0, since the timer "t" is assigned)");
}

TEST_CASE("a fetch of a field that nothing stores to is a warning") {
  const Translation result = translate("int32 input;\nUse: local int32 v; fetch v = input;");
  REQUIRE(result.warnings.size() == 1);
  CHECK(result.warnings.front().starts_with(
      "t.p2g:2:31: warning: nothing stores to \"input\", so this fetch is never met\n"));
}

}  // namespace
}  // namespace tagflow::testing
