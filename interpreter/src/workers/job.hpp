#pragma once

#include <memory>

#include "dataflow/instruction.hpp"

namespace tagflow::detail {

class ActiveRun;

/// A fireable instruction, and the run that it keeps alive.
struct Job {
  std::shared_ptr<ActiveRun> run;
  Instruction instruction;
  /// The thread whose own handle `run` is, if any. Threads that copied one handle for every job
  /// would fight over its count.
  int handle_owner = -1;
};

}  // namespace tagflow::detail
