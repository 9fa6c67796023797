#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "simulator/machine.hpp"

namespace tagflow::predict {

/// The part of a launch that no rank sees: mpirun's own start and end, on one host.
inline constexpr double launcher_seconds = 0.06;

/// What a machine file says. The defaults are for ranks that share a host's memory, with a core for
/// each worker. docs/prediction.md describes each member.
struct MachineProfile {
  double launch_seconds = 0.3;
  /// By rank, against the machine that made the trace. Those that are not listed have 1.
  std::vector<double> rank_speeds{};
  /// Zero for all on one.
  int ranks_per_host = 0;
  std::vector<double> core_scaling{};
  double latency_seconds = 2e-6;
  double bytes_per_second = 10e9;
  double processor_seconds_per_message = 2e-6;
  double processor_seconds_per_byte = 0.1e-9;
};

/// Throws Error, naming the member, on anything that is unknown or out of range.
MachineProfile read_machine_file(const std::filesystem::path& path);

std::string to_machine_text(const MachineProfile& profile);

/// A number of ranks, and of workers on each.
struct Size {
  int ranks = 1;
  int workers = 1;
};

detail::Machine machine_of(const MachineProfile& profile, Size size);

/// The nearest profile that a file may hold. A busy machine can make any measurement absurd.
MachineProfile within_limits(MachineProfile profile);

}  // namespace tagflow::predict
