#include "inspection/dump_file.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <stdexcept>

#include "checkpoints/outline.hpp"
#include "inspection/specimen.hpp"
#include "protocol/failure.hpp"
#include "runtime/calling_thread.hpp"
#include "storage/stored_file.hpp"
#include "workers/kernel_thread.hpp"

namespace tagflow::detail {
namespace {

constexpr StoredFormat dump_format{.magic =
                                       "TAGFLOW\x1a"
                                       "DMP\n",
                                   .noun = "dump"};

}  // namespace

std::string write_dump(const std::string& path, const DumpRecord& record) {
  const std::string call =
      fmt::format("node \"{}\" at {}", record.node.name, to_string(record.specimen.tag));
  if (!record.specimen.problem.empty()) {
    return fmt::format("warning: there is no dump of {}: {}", call, record.specimen.problem);
  }
  try {
    write_stored(path, dump_format, pack(record));
  } catch (const std::exception& error) {
    return fmt::format("warning: cannot write the dump \"{}\": {}", path, error.what());
  }
  return fmt::format("the inputs of {} are in \"{}\", for TAGFLOW_REPLAY", call, path);
}

DumpRecord read_dump(const std::string& path) {
  try {
    if (const std::optional<Parcel> stored = read_stored(path, dump_format)) {
      return unpack<DumpRecord>(*stored);
    }
    throw std::runtime_error("it is missing or empty");
  } catch (const std::exception& error) {
    throw UsageError(fmt::format("cannot read the dump \"{}\": {}", path, error.what()));
  }
}

void replay(const DumpRecord& record, const Graph& graph) {
  const Specimen& specimen = record.specimen;
  if (specimen.node >= graph.size() || outline_of(graph[specimen.node]) != record.node) {
    throw Error(fmt::format("the dump is of another program: this run has no node \"{}\" like that",
                            record.node.name));
  }
  const Node& node = graph[specimen.node];
  ErrorOrigin origin{.node = node.name, .tag = specimen.tag, .rank = specimen.rank};
  try {
    CallingThread self(0);
    const KernelThread marked;
    node.kernel->prepare({.ranks = specimen.rank + 1});
    fire_specimen(node, specimen, specimen.rank, self);
  } catch (const NestedFailure& nested) {
    throw Error(spell_failure(nested.origin), nested.origin);
  } catch (...) {
    origin.reason = current_exception_message();
    throw Error(spell_failure(origin), origin);
  }
  throw Error(fmt::format("node \"{}\" did not fail again at {}; the replay ends here", node.name,
                          to_string(specimen.tag)));
}

}  // namespace tagflow::detail
