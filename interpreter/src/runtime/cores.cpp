#include "runtime/cores.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <array>
#include <climits>

namespace tagflow::detail {

Cores usable_cores() {
  utsname system{};
  uname(&system);
  Cores cores{.host = system.nodename, .numbers = {}};

  // One cpu_set_t holds 1,024 cores, and Linux refuses a mask smaller than its own of up to 8,192.
  std::array<cpu_set_t, 8> mask{};
  sched_getaffinity(0, sizeof mask, mask.data());
  for (std::size_t core = 0; core < sizeof mask * CHAR_BIT; ++core) {
    if (CPU_ISSET_S(core, sizeof mask, mask.data())) {
      cores.numbers.push_back(static_cast<int>(core));
    }
  }
  return cores;
}

}  // namespace tagflow::detail
