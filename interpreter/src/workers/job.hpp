#pragma once

#include <cstdint>
#include <memory>

#include "dataflow/instruction.hpp"
#include "groups/fair_share.hpp"

namespace tagflow::detail {

class ActiveRun;

/// A fireable instruction, and the run that it keeps alive.
struct Job {
  std::shared_ptr<ActiveRun> run;
  Instruction instruction;
  /// The thread whose own handle `run` is, if any. Threads that copied one handle for every job
  /// would fight over its count.
  int handle_owner = -1;
  /// Enough of the run's number to tell it from the others that are active.
  std::uint32_t run_number = 0;
  /// Null unless it waits for its turn by share and deadline.
  const FairShare::Account* account = nullptr;
};

}  // namespace tagflow::detail
