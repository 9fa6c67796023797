#pragma once

#include <tagflow/graph/graph.hpp>

#include <cstdint>
#include <string>

#include "checkpoints/saved_run.hpp"
#include "protocol/inspection_messages.hpp"

namespace tagflow::detail {

/// What a dump holds. Stored dumps must keep opening.
struct DumpRecord {
  /// How many runs the program had started before.
  std::uint64_t run = 0;
  NodeOutline node{};
  Specimen specimen{};

  template <class Archive>
  void serialize(Archive& archive) {
    archive(run, node, specimen);
  }
};

/// Returns a sentence for the user, whether it has succeeded or not.
std::string write_dump(const std::string& path, const DumpRecord& record);

/// Throws UsageError.
DumpRecord read_dump(const std::string& path);

/// Makes the call again on this thread, and throws the Error that its run has thrown. If the call
/// returns, or `graph` lacks its node, the Error says that.
[[noreturn]] void replay(const DumpRecord& record, const Graph& graph);

}  // namespace tagflow::detail
