#include "transport/launcher.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <array>
#include <cstdlib>

#include "environment.hpp"
#include "transport/lone_transport.hpp"
#include "transport/mpi_transport.hpp"

namespace tagflow::detail {
namespace {

struct LauncherVariables {
  /// Set only in a process that this launcher started.
  const char* sign;
  const char* rank;
  const char* ranks;
};

// mpirun may itself run inside a Slurm step, so Slurm comes last. SLURM_PROCID is no sign: a batch
// script has it too.
constexpr std::array launchers{
    LauncherVariables{"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    LauncherVariables{"PMI_RANK", "PMI_RANK", "PMI_SIZE"},
    LauncherVariables{"PMIX_RANK", "PMIX_RANK", "PMIX_SIZE"},
    LauncherVariables{"SLURM_STEP_ID", "SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
};

std::optional<int> read_number(const char* name) {
  return parse_integer(read_variable(name).value_or(""));
}

bool wants_mpi(bool launched) {
  if (const std::optional<std::string> choice = read_variable("TAGFLOW_MPI")) {
    return parse_switch("TAGFLOW_MPI", *choice);
  }
  return launched || MpiLibrary::is_started();
}

}  // namespace

std::optional<Launch> find_launch() {
  for (const LauncherVariables& variables : launchers) {
    if (read_variable(variables.sign)) {
      return Launch{.rank = read_number(variables.rank), .ranks = read_number(variables.ranks)};
    }
  }
  return std::nullopt;
}

std::shared_ptr<Transport> connect_to_job() {
  const std::optional<Launch> launch = find_launch();
  if (!wants_mpi(launch.has_value())) {
    return std::make_shared<LoneTransport>();
  }
  auto transport = std::make_shared<MpiTransport>(MPI_COMM_WORLD);
  if (launch && launch->ranks && *launch->ranks != transport->ranks()) {
    // Each process would otherwise do the whole job, and all would write the same output.
    throw Error(fmt::format(
        "the launcher started {} processes, but MPI sees {}; use the mpirun of the MPI library "
        "that this program was built with, or set TAGFLOW_MPI=0 to run each process on its own",
        *launch->ranks, transport->ranks()));
  }
  return transport;
}

}  // namespace tagflow::detail
