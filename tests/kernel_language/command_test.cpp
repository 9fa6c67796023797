// `tagflow build`, `compile` and `graph`.

#include "kernel_language/everywhere.hpp"

namespace tagflow::testing {
namespace {

TEST_CASE("build finds a header beside the program, passes flags on, and uses no shell") {
  const Shell shell;
  const std::string folder = "my $(folder); \"here\"";
  std::filesystem::create_directory(shell.path(folder));
  write_file(shell.path(folder) / "greeting.hpp", "#include <cstdio>\nconst char* name();\n");
  write_file(shell.path("name.cpp"), "const char* name() { return \"world\"; }\n");
  write_file(shell.path(folder) / "hello.p2g",
             "\xEF\xBB\xBF%{\r\n#include \"greeting.hpp\"\r\n%}\r\nGreet:\r\n"
             "\t%{ std::printf(\"%s %s\", GREETING, name()); %}\r\n");
  const std::string program = shell_word(folder + "/hello");
  shell.must(
      fmt::format("mkdir tmp && TMPDIR=tmp tagflow build {0}.p2g -o {0} -- -O0 name.cpp "
                  "'-DGREETING=\"$HOME; hello\"'",
                  program));
  CHECK(shell.must(on_ranks(2) + program).output == "$HOME; hello world");
  CHECK(is_empty(shell.path("tmp")));
}

TEST_CASE("the C++ compiler's errors point into the program") {
  const Shell shell;
  write_file(shell.path("wrong.p2g"),
             "%{ int early = undeclared_one; %}\n"
             "Go:\n"
             "  local int32[2][2] square;\n"
             "  %{\n"
             "    int fine = 0;\n"
             "    fine = undeclared_two;\n"
             "  %}\n"
             "  %{ get(square, 1); %}\n"
             "  if %{ if (extent(square) > 1) return true; %}\n"
             "  then end\n");
  const Finished finished = shell.run("tagflow build wrong.p2g -o wrong -- -O0");
  INFO(finished.errors);
  CHECK(finished.status == 1);
  CHECK(contains(finished.errors, "wrong.p2g:1:16: error"));
  CHECK(contains(finished.errors, "wrong.p2g:6:12: error"));
  CHECK(contains(finished.errors, "wrong.p2g:8:"));
  CHECK(finished.errors.ends_with("tagflow: the C++ compiler could not make \"wrong\"\n"));
  CHECK_FALSE(exists(shell.path("wrong")));
}

TEST_CASE("a mistake is printed as it is, and leaves an older output alone") {
  const Shell shell;
  const Finished finished =
      shell.run("echo 'Go: ?' >bad.p2g; echo old >out.cpp; tagflow compile bad.p2g -o out.cpp");
  CHECK(finished.status == 1);
  CHECK(finished.errors == "bad.p2g:1:5: error: expected a declaration, not \"?\"\nGo: ?\n    ^\n");
  CHECK(shell.read("out.cpp") == "old\n");
}

TEST_CASE("no command writes over a program") {
  const Shell shell;
  shell.must("echo Go: >go.txt && ln go.txt hard && ln -s go.txt soft");
  for (const std::string command : {"build", "compile", "graph"}) {
    for (const std::string output : {"go.txt", "./go.txt", "hard", "soft", "other.p2g"}) {
      shell.check_fails(fmt::format("tagflow {} go.txt -o {}", command, output), 2,
                        "name another file with -o");
    }
  }
  CHECK(shell.read("go.txt") == "Go:\n");
}

TEST_CASE("a file that is missing, a folder or endless is refused, as is a missing compiler") {
  const Shell shell;
  shell.check_fails("tagflow compile missing.p2g", 1, "cannot read \"missing.p2g\": No such file");
  shell.check_fails("tagflow graph .", 1, "cannot read \".\": Is a directory");
  CHECK(contains(shell.run("yes | tagflow compile /dev/stdin").errors, "larger than the limit"));
  shell.check_fails("echo Go: >go.p2g; CXX=./none tagflow build go.p2g -o go", 1,
                    "cannot run \"./none\"");
}

TEST_CASE("Graphviz shows a path as it was written") {
  const Shell shell;
  write_file(shell.path("odd.p2g"),
             R"(file "<b>\"\\N&lt;" data; Go: local int8 v; fetch v = data;)");
  const std::string picture = shell.must("tagflow graph odd.p2g | dot -Tsvg").output;
  CHECK(contains(picture, R"(>file &lt;b&gt;&quot;\N&amp;lt;</text>)"));
  CHECK(contains(picture, ">Go</text>"));
}

}  // namespace
}  // namespace tagflow::testing
