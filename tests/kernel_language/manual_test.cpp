// Replays the manual. A `p2g` block is a file, which its first line names. In a `console` block,
// each command must print the lines that follow it.

#include <sstream>

#include "kernel_language/everywhere.hpp"

namespace tagflow::testing {
namespace {

struct Block {
  std::string language;
  std::string text;
};

std::vector<Block> blocks_in(const std::string& page) {
  std::istringstream lines(read_file(TAGFLOW_CHECKOUT "/docs/" + page));
  std::vector<Block> blocks;
  bool is_inside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      is_inside = !is_inside;
      blocks.push_back({line.substr(3), ""});
    } else if (is_inside) {
      blocks.back().text += line + '\n';
    }
  }
  return blocks;
}

/// Returns the commands.
std::string replay(const std::string& session, const Shell& shell) {
  std::istringstream lines(session);
  std::string commands;
  std::string replayed;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("$ ")) {
      commands += line + '\n';
      replayed += line + '\n' + shell.run("exec 2>&1; " + line.substr(2)).output;
    }
  }
  CHECK(replayed == session);
  return commands;
}

void check_page(const std::string& page) {
  const Shell shell;
  std::vector<std::string> files;
  std::string commands;
  for (const auto& [language, text] : blocks_in(page)) {
    if (language == "p2g") {
      REQUIRE(text.starts_with("// "));
      files.push_back(text.substr(3, text.find('\n') - 3));
      write_file(shell.path(files.back()), text);
    } else if (language == "console") {
      commands += replay(text, shell);
    }
  }
  CHECK_FALSE(files.empty());
  for (const std::string& file : files) {
    CHECK(contains(commands, "tagflow build " + file));
  }
}

TEST_CASE("the tutorial's programs build, and print what it says" * doctest::test_suite("slow")) {
  check_page("kernel-tutorial.md");
}

TEST_CASE("the reference's programs build, and print what it says" * doctest::test_suite("slow")) {
  check_page("kernel-language.md");
}

}  // namespace
}  // namespace tagflow::testing
