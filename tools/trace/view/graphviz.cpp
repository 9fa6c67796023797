#include "trace/view/graphviz.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <cstdio>
#include <system_error>

#include "system/process.hpp"
#include "system/temporary.hpp"

namespace tagflow::trace {
namespace {

bool lay_out(std::FILE* input, std::FILE* output) {
  try {
    return tools::run_to_end({"dot", "-Tjson0"},
                             {.input = fileno(input), .output = fileno(output)});
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot run `dot` to lay out the graph: {}; install Graphviz",
                            error.code().message()));
  }
}

}  // namespace

Json run_dot(std::string_view graph) {
  // Unlike a pipe, a file can neither fill up nor raise SIGPIPE.
  const tools::File input = tools::temporary_file(graph);
  const tools::File output = tools::temporary_file();
  if (lay_out(input.get(), output.get()) && std::fseek(output.get(), 0, SEEK_SET) == 0) {
    Json answer = Json::parse(output.get(), nullptr, /*allow_exceptions=*/false);
    if (answer.is_object()) {
      return answer;
    }
  }
  throw Error("Graphviz could not lay out the graph; check that `dot -Tjson0` works");
}

}  // namespace tagflow::trace
