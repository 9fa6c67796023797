#pragma once

#include <memory>

#include "dataflow/instruction.hpp"

namespace tagflow::detail {

class ActiveRun;

/// A fireable instruction, and the run that it keeps alive.
struct Job {
  std::shared_ptr<ActiveRun> run;
  Instruction instruction;
  /// A call that reads or writes a stream's items, and so may block its thread.
  bool may_block = false;
};

}  // namespace tagflow::detail
