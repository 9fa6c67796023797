#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <set>
#include <string>

#include "programs/shell.hpp"

using namespace tagflow::testing;

TEST_CASE("every contender of the overhead benchmarks gives the right result") {
  const std::set<std::string> names{"call",  "flat",      "grain",   "latency", "match",
                                    "ranks", "recursion", "stencil", "stream"};
  std::string command = "tagflow-bench --json --rounds 1 --seconds 0.01";
  for (const std::string& name : names) {
    command += " " + name;
  }
  std::set<std::string> reported;
  for (const nlohmann::json& section : nlohmann::json::parse(Shell().must(command).output)) {
    reported.insert(section.at("benchmark").get<std::string>());
    CHECK(section.at("figures").at(0).at("value").get<double>() > 0);
  }
  CHECK(reported == names);
}

#ifdef TAGFLOW_BENCH_FLOW
TEST_CASE("the flow benchmark's contenders agree, and its figures name their device") {
  const nlohmann::json sections = nlohmann::json::parse(
      Shell().must("tagflow-bench --json --rounds 1 --seconds 0.01 flow").output);
  // Three sizes of FIR, the recursion, and LU.
  CHECK(sections.size() == 5);
  const std::string devices = Shell().must("tagflow-flow devices").output;
  for (const nlohmann::json& section : sections) {
    const auto title = section.at("title").get<std::string>();
    const std::size_t name = title.find(", on ") + 5;
    CHECK(contains(devices, title.substr(name, title.rfind(" (") - name)));
    CHECK(section.at("figures").at(0).at("value").get<double>() > 0);
  }
}
#endif

TEST_CASE("every filter graph of the dsp benchmark agrees with its loop, and is timed") {
  const nlohmann::json sections = nlohmann::json::parse(
      Shell().must("tagflow-bench --json --rounds 1 --seconds 0.01 dsp").output);
  // Seven graphs, their means, and two small modules.
  CHECK(sections.size() == 10);
  for (const nlohmann::json& section : sections) {
    for (const nlohmann::json& figure : section.at("figures")) {
      CHECK(figure.at("value").get<double>() > 0);
    }
  }
}
