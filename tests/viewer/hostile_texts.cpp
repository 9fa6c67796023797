// `test-hostile-texts TRACE TEXT PAGE STILL` views a trace in which every text is the bytes of the
// file TEXT. No run could give them to its host, its program and its types.

#include <fstream>
#include <iterator>
#include <string>
#include <vector>

#include "trace/reading/read_run.hpp"
#include "trace/view/view.hpp"

namespace {

using namespace tagflow::trace;

void replace_texts(TracedRun& run, const std::string& text) {
  run.setup.program = text;
  run.ending = {.error = text};
  for (auto& rank : run.setup.ranks) {
    rank.host = text;
  }
  for (NodeRecord& node : run.setup.nodes) {
    node.name = text;
    for (auto& output : node.outputs) {
      output.type = text;
    }
  }
  for (Note& note : run.notes) {
    note.text = text;
  }
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> arguments(argv + 1, argv + argc);
  TracedRun run = read_run(TraceBlocks(arguments.at(0)), 0);
  std::ifstream text(arguments.at(1), std::ios::binary);
  replace_texts(run, std::string(std::istreambuf_iterator<char>(text), {}));

  const Summary summary = summarise(run);
  std::ofstream page(arguments.at(2));
  write_page(run, summary, page);
  std::ofstream still(arguments.at(3));
  write_still(run, summary, still);
}
