#include "runtime/cores.hpp"

#include <fmt/core.h>
#include <sched.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <map>
#include <set>
#include <utility>

#include "environment.hpp"

namespace tagflow::detail {
namespace {

std::vector<int> cores_of(pid_t process) {
  // One cpu_set_t holds 1,024 cores, and Linux refuses a mask smaller than its own of up to 8,192.
  std::array<cpu_set_t, 8> mask{};
  sched_getaffinity(process, sizeof mask, mask.data());
  std::vector<int> numbers;
  for (std::size_t core = 0; core < sizeof mask * CHAR_BIT; ++core) {
    if (CPU_ISSET_S(core, sizeof mask, mask.data())) {
      numbers.push_back(static_cast<int>(core));
    }
  }
  return numbers;
}

}  // namespace

Cores usable_cores() {
  utsname system{};
  uname(&system);
  // A batch system's own launcher may use all cores, and binds a job to those it was granted.
  const bool under_mpirun = read_variable("OMPI_COMM_WORLD_SIZE").has_value();
  return {.host = system.nodename,
          .numbers = cores_of(0),
          .launchers = under_mpirun ? cores_of(getppid()).size() : 0,
          .online = static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN))};
}

std::vector<int> share_cores(std::span<const Cores> ranks) {
  using Key = std::pair<std::string, std::vector<int>>;
  std::map<Key, int> sharers;
  for (const Cores& cores : ranks) {
    ++sharers[{cores.host, cores.numbers}];
  }
  std::map<Key, int> served;
  std::vector<int> workers;
  for (const Cores& cores : ranks) {
    const Key key{cores.host, cores.numbers};
    const auto count = static_cast<int>(cores.numbers.size());
    const int spare_core = served[key]++ < count % sharers[key] ? 1 : 0;
    workers.push_back(std::max(1, (count / sharers[key]) + spare_core));
  }
  return workers;
}

std::optional<std::string> binding_hint(std::span<const Cores> ranks) {
  std::map<std::string, std::set<int>> used;
  for (const Cores& cores : ranks) {
    used[cores.host].insert(cores.numbers.begin(), cores.numbers.end());
  }
  for (const Cores& cores : ranks) {
    if (used[cores.host].size() < cores.launchers) {
      return fmt::format(
          "mpirun has bound the ranks on {} to {} of its {} cores; to use them all, "
          "add --bind-to none",
          cores.host, used[cores.host].size(), cores.launchers);
    }
  }
  return std::nullopt;
}

}  // namespace tagflow::detail
