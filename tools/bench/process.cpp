#include "bench/process.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tagflow/graph/open_file.hpp>

#include <fstream>
#include <sstream>
#include <stdexcept>

#include "bench/race.hpp"

namespace tagflow::bench {

Command operator+(Command first, const Command& rest) {
  first.insert(first.end(), rest.begin(), rest.end());
  return first;
}

double run_timed(const Command& command, const std::filesystem::path& log) {
  const detail::FileDescriptor nothing = detail::open_input("/dev/null");
  const detail::FileDescriptor file = detail::open_output(log);
  file.clear();
  bool has_succeeded = false;
  const double seconds = time_of([&] {
    has_succeeded = tools::run_to_end(command, {nothing.number(), file.number(), file.number()});
  });
  if (!has_succeeded) {
    std::ostringstream output;
    output << std::ifstream(log).rdbuf();
    throw std::runtime_error(fmt::format("{} failed:\n{}", fmt::join(command, " "), output.str()));
  }
  return seconds;
}

double peak_memory_of(const Command& command, const std::filesystem::path& log) {
  // A child's own count would start from what this process holds.
  const std::filesystem::path peak = log.parent_path() / "peak";
  run_timed(Command{"time", "--output", peak, "--format", "%M"} + command, log);
  double kibibytes = 0;
  std::ifstream(peak) >> kibibytes;
  return kibibytes;
}

Command on_cores(int cores) {
  return {"taskset", "--cpu-list", fmt::format("0-{}", cores - 1)};
}

Command on_two_ranks() {
  // ob1 skips a search for fast networks, whose fixed cost would flatter the slower contender.
  return {"mpirun", "--allow-run-as-root", "--mca", "pml", "ob1", "-np", "2"};
}

std::filesystem::path own_program() {
  return std::filesystem::read_symlink("/proc/self/exe");
}

}  // namespace tagflow::bench
