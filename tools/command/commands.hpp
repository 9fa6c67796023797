#pragma once

#include <CLI/CLI.hpp>

namespace tagflow::command {

// Each adds subcommands, which do their work when they are parsed, and throw Error if that fails.

void add_kernel_commands(CLI::App& program);
void add_predict_commands(CLI::App& program);
void add_report_commands(CLI::App& trace);
void add_view_command(CLI::App& trace);

}  // namespace tagflow::command
