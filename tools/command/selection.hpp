#pragma once

#include <CLI/CLI.hpp>

#include <cstddef>
#include <optional>
#include <string>

#include "trace/model/traced_run.hpp"

namespace tagflow::command {

/// The part of a trace that a reader is to look at.
struct Selection {
  std::string file;
  std::optional<std::size_t> run;
  std::optional<std::string> ages;
};

/// Declares the file, `--run` and `--ages`.
void declare_selection(CLI::App& command, Selection& selection);

/// The last run, unless another is asked for.
trace::TracedRun load(const Selection& selection);

}  // namespace tagflow::command
