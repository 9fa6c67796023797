#pragma once

#include <memory>
#include <optional>

#include "transport/transport.hpp"

namespace tagflow::detail {

/// What mpirun, mpiexec or srun has told this process.
struct Launch {
  std::optional<Rank> rank;
  std::optional<int> ranks;
};

/// None unless a launcher started this process.
std::optional<Launch> find_launch();

/// Connects to all ranks of the job, or to none if there is no job. TAGFLOW_MPI=0 or 1 decides
/// instead. Throws Error if MPI's size is not the launcher's.
std::shared_ptr<Transport> connect_to_job();

}  // namespace tagflow::detail
