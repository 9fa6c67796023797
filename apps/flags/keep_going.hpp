#pragma once

// A program's account of the bad files that `--keep-going` has let it pass over.

#include <tagflow/interpreter/report.hpp>

#include <span>
#include <string>
#include <string_view>

#include "flags/run_app.hpp"

namespace tagflow::flags {

/// If there are any `complaints`, one for each bad file, prints them on standard error and throws
/// for `run_app_over_files` to catch. A run that was stopped only counts them, since the run that
/// completes it lists them all.
void report_bad_files(std::string_view program, std::span<const std::string> complaints,
                      const Report& report);

/// `run_app` for a program that calls `report_bad_files`. Its status is then 1, but its run counts
/// as complete: a checkpoint that stayed would keep the same command from trying mended files.
int run_app_over_files(int argc, char** argv, Application application);

}  // namespace tagflow::flags
