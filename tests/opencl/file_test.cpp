#include <random>

#include "opencl/models.hpp"
#include "support/files.hpp"
#include "support/temporary_folder.hpp"

namespace tagflow::testing {
namespace {

/// Only rank 0 is given a name that exists.
std::filesystem::path stored(const char* name) {
  return on_rank_0(std::filesystem::path(TAGFLOW_CHECKOUT "/tests/stored") / name);
}

std::string stored_text(const char* name) {
  return read_file(std::filesystem::path(TAGFLOW_CHECKOUT "/tests/stored") / name);
}

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  for (std::size_t at = text.find(old); at != std::string::npos;
       at = text.find(old, at + fresh.size())) {
    text.replace(at, old.size(), fresh);
  }
  return text;
}

MetaPipeline load_text(const std::string& text) {
  const TemporaryFolder folder;
  write_file(folder / "m \"é\".toml", text);
  return load_meta_pipeline(runtime(), folder / "m \"é\".toml");
}

std::string refusal_of_text(const std::string& text) {
  try {
    return refusal_of(load_text(text));
  } catch (const Error& error) {
    return error.what();
  }
}

TEST_CASE("files of version 1 still mean the same, and only rank 0 needs them") {
  const Rows rows = make_rows(2, 2);
  CHECK(rows_from(rows, flow<int>(load_flow_model(runtime(), stored("scale-1.toml")))) ==
        on_rank_0(mapped(rows, 4, 3)));
  const MetaPipeline totals = load_meta_pipeline(runtime(), stored("totals-1.toml"));
  CHECK(entrance_types(totals) == std::vector{ElementType::int32});
  CHECK(rows_from(rows, flow<int>(totals)) == on_rank_0(Rows{{1001, 2003}, {1202, 2206}}));
}

TEST_CASE("the manual's files do what they seem to") {
  const TemporaryFolder folder;
  const std::string page = read_file(TAGFLOW_CHECKOUT "/docs/flow-models.md");
  for (const std::string name : {"smooth.toml", "twice.toml"}) {
    const std::size_t start = page.find("# " + name);
    write_file(folder / name, page.substr(start, page.find("```", start) - start));
  }
  const auto twice = flow<float>(load_meta_pipeline(runtime(), folder / "twice.toml"));
  const auto first = [](const DeviceArray<float>& row) { return row.view().front(); };
  CHECK(results_of<float>(std::vector(2, std::vector{32.F}), pipeline(twice, first)) ==
        on_rank_0(std::vector{4.F, 9.F}));
}

TEST_CASE("a file as Windows saves it means the same") {
  const std::string text = "\xef\xbb\xbf" + replaced(stored_text("scale-1.toml"), "\n", "\r\n");
  CHECK(rows_from(Rows{{1}}, flow<int>(load_text(text))) == on_rank_0(Rows{{7}}));
}

TEST_CASE("a fault in a file is given with its line") {
  const std::string text = stored_text("scale-1.toml");
  const std::vector<std::array<const char*, 3>> faults{
      {"version = 1", "version = 2", ".toml:1: this Tagflow reads version 1"},
      {"\"scale\"", "scale", ".toml:2: this is not valid TOML"},
      {"inputs", "input", R"(.toml:3: "input" is no key of this file)"},
      {"\"long\"", "\"int64\"", R"(.toml:5: "int64" is no type)"},
      {"name = \"spare\", ", "", R"(.toml:5: the key "name" is missing)"},
      {"work_group = [1]", "work_group = [1.5]",
       R"(.toml:7: "work_group" must hold whole numbers)"},
      {"[2, 1]", "[2, true]", R"(.toml:13: "terms" must hold numbers)"},
      {"terms[1]", "term[1]", "m \"é\".toml:19:"}};
  for (const auto& [old, fresh, words] : faults) {
    check_says(refusal_of_text(replaced(text, old, fresh)), words);
  }
}

TEST_CASE("what is no flow-model's file is refused with the cause") {
  using doctest::Contains;
  CHECK_THROWS_WITH_AS(load_flow_model(runtime(), "no such.toml"),
                       R"(cannot read "no such.toml": No such file or directory)", Error);
  CHECK_THROWS_WITH(load_flow_model(runtime(), "."), Contains("it is a folder"));
  CHECK_THROWS_WITH(load_flow_model(runtime(), "/dev/zero"), Contains("the limit of 4 MiB"));
  CHECK_THROWS_WITH(load_flow_model(runtime(), stored("totals-1.toml")),
                    Contains("this is a meta-pipeline"));
  check_says(refusal_of_text(""), R"(the key "source" is missing)");
  check_says(refusal_of_text(std::string("\xff\xfe#\0", 4)), "save it as UTF-8");
}

TEST_CASE("what the TOML parser takes for impossible is a fault like any other") {
  for (const char* text : {"[=", "[[=", "[ .a]", "a = [}", "a = [1,,]", "a = 2020-01-01Tx"}) {
    check_says(refusal_of_text(text), ".toml:1: this is not valid TOML");
  }
}

TEST_CASE("a file with any part cut out is loaded, or refused with an Error") {
  const std::string text = stored_text("scale-1.toml");
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 200; ++round) {
    const std::size_t start = random() % text.size();
    try {
      exit_types(load_text(std::string(text).erase(start, 1 + (random() % 12))));
    } catch (const Error&) {
      ++refused;
    }
  }
  CHECK(refused > 50);
  CHECK(refused < 200);
}

}  // namespace
}  // namespace tagflow::testing
