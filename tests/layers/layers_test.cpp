// The arrows of docs/architecture.md. Each rule is also shown a tree that breaks it.

#include <doctest/doctest.h>

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "layers/includes.hpp"

using namespace tagflow::testing;

namespace {

using Rule = bool (*)(const Include& include);

const Sources& project() {
  static const Sources sources = read_sources(TAGFLOW_CHECKOUT);
  return sources;
}

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> beginnings) {
  return std::ranges::any_of(beginnings, [text](auto start) { return text.starts_with(start); });
}

auto height_of(const std::string& path) {
  return std::ranges::find_if(layers, [&path](auto layer) { return path.starts_with(layer); }) -
         layers.begin();
}

bool is_public(const std::string& path) {
  return path.find("/include/tagflow/") != std::string::npos;
}

/// Such as "apps/sift/", or nothing for a library.
std::string program_of(const std::string& path) {
  const bool is_program = starts_with_any(path, {"apps/dsp/", "apps/examples/", "apps/flow/",
                                                 "apps/mjpeg/", "apps/sift/", "apps/vision/"});
  return is_program ? path.substr(0, path.find('/', std::string_view("apps/").size()) + 1) : "";
}

std::string breaches(const std::vector<Include>& includes, Rule is_allowed) {
  std::string lines;
  for (const Include& include : includes) {
    if (!is_allowed(include)) {
      lines.append(include.from).append(" includes ").append(include.name).append("\n");
    }
  }
  return lines;
}

/// The project keeps the rule, and would not if `file` included `header`.
void check_rule(Rule is_allowed, const std::string& file, const std::string& header) {
  static const std::vector<Include> includes = find_includes(project());
  CHECK(breaches(includes, is_allowed) == "");

  Sources broken;
  for (const auto& [path, text] : project()) {
    broken[path] = "";
  }
  broken.at(file) = "#include " + header;
  CHECK(breaches(find_includes(broken), is_allowed).starts_with(file));
}

}  // namespace

TEST_CASE("includes point down only") {
  const Rule points_down = [](const Include& include) {
    return include.to.empty() || height_of(include.to) <= height_of(include.from);
  };
  check_rule(points_down, "graph/src/graph.cpp", "<tagflow/interpreter/runtime.hpp>");
  check_rule(points_down, "apps/mjpeg/main.cpp", R"("../../tools/bench/race.hpp")");
}

TEST_CASE("only the tools see the private headers of a lower layer") {
  const Rule stays_public = [](const Include& include) {
    return include.to.empty() || is_public(include.to) || include.from.starts_with("tools/") ||
           height_of(include.to) == height_of(include.from);
  };
  check_rule(stays_public, "apps/mjpeg/main.cpp", R"("dataflow/layout.hpp")");
}

TEST_CASE("no app includes the files of another, or the sources of a library") {
  const Rule stands_alone = [](const Include& include) {
    const bool is_inside_library = include.to.find("/src/") != std::string::npos;
    return !include.from.starts_with("apps/") ||
           (is_inside_library ? program_of(include.from).empty()
                              : include.from.starts_with(program_of(include.to)));
  };
  check_rule(stands_alone, "apps/flow/main.cpp", R"("dsp/arguments.hpp")");
  check_rule(stands_alone, "apps/flow/main.cpp", R"("ffmpeg/objects.hpp")");
}

TEST_CASE("no app names anything in the namespace detail") {
  for (const auto& [path, text] : project()) {
    if (!program_of(path).empty()) {
      CHECK_MESSAGE(text.find("detail::") == std::string::npos, path);
    }
  }
}

TEST_CASE("of the front ends, only the modules and tagflow.hpp see the interpreter") {
  const Rule only_builds_graphs = [](const Include& include) {
    return !include.from.starts_with("skeletons/") || !include.to.starts_with("interpreter/") ||
           include.from.find("/modules/") != std::string::npos ||
           include.from.ends_with("/tagflow.hpp");
  };
  check_rule(only_builds_graphs, "skeletons/src/fields/field.cpp",
             "<tagflow/interpreter/runtime.hpp>");
}

TEST_CASE("graph/ starts no thread or fiber") {
  const Rule is_threadless = [](const Include& include) {
    return !include.from.starts_with("graph/") ||
           !starts_with_any(include.name, {"thread", "pthread.h", "boost/fiber"});
  };
  check_rule(is_threadless, "graph/src/graph.cpp", "<thread>");
}

TEST_CASE("below the tools, only the transport and <tagflow/mpi.hpp> know MPI") {
  const Rule hides_mpi = [](const Include& include) {
    return !starts_with_any(include.name, {"mpi.h", "tagflow/mpi.hpp"}) ||
           starts_with_any(include.from, {"tools/", "interpreter/src/transport/",
                                          "interpreter/include/tagflow/mpi.hpp"});
  };
  check_rule(hides_mpi, "apps/mjpeg/main.cpp", "<mpi.h>");
}

TEST_CASE("the core includes no codec, Highway or OpenCL") {
  const Rule is_lean = [](const Include& include) {
    return height_of(include.from) > height_of("skeletons/") ||
           include.from.starts_with("skeletons/opencl/") ||
           !starts_with_any(include.name, {"CL/", "hwy/", "jpeglib.h", "libav", "tagflow/opencl",
                                           "tagflow/skeletons/opencl/"});
  };
  check_rule(is_lean, "interpreter/src/environment.cpp", "<CL/opencl.hpp>");
}

TEST_CASE("a public header includes only public ones, the system's and cereal's") {
  const Rule asks_for_little = [](const Include& include) {
    const bool is_systems = include.name.find('/') == std::string::npos && include.to.empty();
    return !is_public(include.from) || is_public(include.to) || is_systems ||
           starts_with_any(include.name, {"cereal/", "sys/"});
  };
  check_rule(asks_for_little, "skeletons/include/tagflow/tagflow.hpp", "<boost/fiber/all.hpp>");
}
