#pragma once

#include <memory>

#include "dataflow/instruction.hpp"

namespace tagflow::detail {

class ActiveRun;

/// A fireable instruction, and the run that it keeps alive.
struct Job {
  std::shared_ptr<ActiveRun> run;
  Instruction instruction;
  /// A source's or a sink's call, which may block its thread on input or output.
  bool may_block = false;
};

}  // namespace tagflow::detail
