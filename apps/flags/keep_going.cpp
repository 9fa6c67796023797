#include "flags/keep_going.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <tagflow/graph/error.hpp>

#include <iostream>

namespace tagflow::flags {

void declare_keep_going(CLI::App& command, bool& keep_going) {
  command.add_flag("--keep-going", keep_going,
                   "Skip a folder's bad files, and list them at the end");
}

void report_bad_files(std::string_view program, std::span<const std::string> complaints,
                      const Report& report) {
  if (complaints.empty()) {
    return;
  }
  const std::string count = fmt::format("{} bad file{} skipped", complaints.size(),
                                        complaints.size() == 1 ? " was" : "s were");
  if (report.cancelled) {
    std::cerr << fmt::format("{}: {} so far\n", program, count);
    return;
  }
  for (const std::string& complaint : complaints) {
    std::cerr << fmt::format("{}: {}\n", program, complaint);
  }
  throw Error(count);
}

}  // namespace tagflow::flags
