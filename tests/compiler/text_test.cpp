// The forms that a file may take, and where a C++ block ends.

#include <doctest/doctest.h>

#include <regex>

#include "compiler/translate.hpp"

namespace tagflow::testing {
namespace {

constexpr std::string_view plain_program =
    "int32 answer;\n\nGive:\n  local int32 value;\n  %{\n    value = 42; // sure\n  %}\n"
    "  store answer = value;\n";

std::string replaced(std::string_view text, const std::string& pattern, const std::string& with) {
  return std::regex_replace(std::string(text), std::regex(pattern), with);
}

TEST_CASE("line endings and a byte-order mark do not change the translation") {
  const std::string expected = translate(plain_program).cpp;
  REQUIRE(holds(expected, "value = 42;"));
  CHECK(translate(replaced(plain_program, "\n", "\r\n")).cpp == expected);
  CHECK(translate(replaced(plain_program, "\n", "\r")).cpp == expected);
  CHECK(translate(std::string("\xEF\xBB\xBF").append(plain_program)).cpp == expected);
  CHECK(translate(plain_program.substr(0, plain_program.size() - 1)).cpp == expected);
}

TEST_CASE("tabs are spaces, and a comment may hold anything") {
  const std::string expected = translate(plain_program).dot;
  CHECK(translate(replaced(plain_program, " ", "\t")).dot == expected);
  CHECK(translate(replaced(plain_program, ";\n", "; /* blåbær 🫐 %{ \" */\n")).dot == expected);
  CHECK(translate(replaced(plain_program, "answer;\n\n", "answer; // C:\\\n")).dot == expected);
}

TEST_CASE("a caret stays under its character after tabs, UTF-8, a byte-order mark and CRLF") {
  CHECK(translate("\xEF\xBB\xBF\t/* æø */\t?\r\n").error ==
        "t.p2g:1:11: error: expected a declaration, not \"?\"\n"
        "\t/* æø */\t?\n"
        "\t        \t^\n");
}

TEST_CASE("a diagnostic is short, and holds nothing that a terminal would obey") {
  const std::string error =
      translate(std::string(5000, ' ') + "\x1B[2J" + std::string(5000, 'x')).error;
  CHECK(error.starts_with("t.p2g:1:5001: error: "));
  CHECK(error.size() < 500);
  CHECK_FALSE(holds(error, "\x1B"));
}

TEST_CASE("text that only looks right is refused for what it is") {
  using namespace std::string_view_literals;
  CHECK(holds(translate("\xFF\xFEG\0o\0:\0"sv).error, "save it as UTF-8"));
  CHECK(holds(translate("int32\u00A0once; Go:").error, "a character that is not ASCII"));
}

TEST_CASE("a block's end is not found in strings, characters or comments") {
  for (const std::string code : {
           R"(puts("%}");)",
           R"(puts("\"%}"); puts("\\");)",
           R"(auto both = '%}'; char quote = '"';)",
           R"(char apostrophe = '\''; puts("%}");)",
           "auto text = R\"(\" %}\n)\";",
           "auto text = u8R\"end()\" %})end\";",
           "auto text = FOUR\"(\";",
           "int million = 1'000'000, ten = 1'0;",
           "/* %} \n %{ */ go();",
           "// %}\ngo();",
           "// goes on \\\n %}\ngo();",
           "#if 0\ndon't\n#endif\ngo();",
           "int rest = 7 %(2);",
       }) {
    INFO(code);
    const Translation result = translate("One: %{ " + code + " %} Two:");
    CHECK(holds(result.cpp, code + "\n"));
    CHECK(holds(result.dot, "Two"));
  }
}

TEST_CASE("no word of the language is kept from being a name") {
  CHECK(translate(R"(
      int32 set, true, step age;
      int32 set index age one;
      fetch:
        age end;
        local int32 store, wrap;
        fetch wrap = step(end);
        store set(end) = store;
        union index(end) = wrap;
      final:)")
            .error.empty());
}

}  // namespace
}  // namespace tagflow::testing
