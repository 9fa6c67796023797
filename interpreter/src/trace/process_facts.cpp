#include "trace/process_facts.hpp"

#include <cerrno>
#include <ctime>
#include <fstream>

#include "clock.hpp"

namespace tagflow::detail {
namespace {

// The start that Linux keeps is that of any script which has become this program through `exec`.
// But loading a program is nearly all processor time, which says how long ago that began.
const Clock::time_point loaded_at = Clock::now();
const double loading_seconds = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;

}  // namespace

std::string program_name() {
  return program_invocation_short_name;
}

double process_seconds() {
  return loading_seconds + std::chrono::duration<double>(Clock::now() - loaded_at).count();
}

// getrusage would count the peak of the process that started this one.
std::uint64_t peak_memory_bytes() {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != "VmHWM:") {
  }
  std::uint64_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes * 1024;
}

}  // namespace tagflow::detail
