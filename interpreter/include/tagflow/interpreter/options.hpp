#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace tagflow {

/// How rank 0 shows a run's progress on standard error.
enum class Progress : std::uint8_t {
  off,
  /// A bar on a terminal, and lines anywhere else.
  automatic,
  bar,
  lines,
};

/// Reads "off" or "0", "auto" or "1", "bar" and "lines". None for anything else.
std::optional<Progress> progress_named(std::string_view name);

/// Reads a time above zero in units from days down to microseconds: "1.5d", "3h50m", "90s",
/// "250ms", "500us". None for anything else, and for more than ten years.
std::optional<std::chrono::duration<double>> parse_duration(std::string_view text);

/// How a runtime runs its programs. An option left unset is taken from rank 0's environment, and
/// failing that has its default. `workers` and `stack_bytes` may differ between ranks; for the
/// others, rank 0's value counts.
struct Options {
  /// Threads that fire instructions on this rank (TAGFLOW_WORKERS). By default one for each core
  /// that the rank may use, shared out among ranks that may use the same cores.
  std::optional<int> workers{};

  /// The most ages that a stream may have in flight (TAGFLOW_WINDOW). The window sizes itself
  /// below that.
  std::optional<int> window{};

  /// The most bytes that a stream's ages in flight may hold, counted for each rank. One age is
  /// always let through. 512 MiB by default.
  std::optional<std::size_t> window_bytes{};

  /// The most items that one instruction may take on (TAGFLOW_BATCH). Batches size themselves below
  /// that, from measured time. 512 by default; 1 switches them off.
  std::optional<int> batch{};
  /// Whether a worker goes straight on with a quick instruction that it has made fireable
  /// (TAGFLOW_FUSION). On by default.
  std::optional<bool> fusion{};
  /// Fire one instruction at a time, on the thread that waits for the run (TAGFLOW_SEQUENTIAL=1).
  std::optional<bool> sequential{};

  /// Off by default (TAGFLOW_PROGRESS).
  std::optional<Progress> progress{};

  /// A file that each run's graph is written to, for Graphviz (TAGFLOW_GRAPH).
  std::optional<std::string> graph{};

  /// A file that gets the trace of every run, from all ranks (TAGFLOW_TRACE).
  std::optional<std::string> trace{};

  /// Whether each run ends with a table of its nodes' counts and times (TAGFLOW_STATS=1).
  std::optional<bool> stats{};

  /// A file from `tagflow plan`, which then says where and in which order all fires (TAGFLOW_PLAN).
  std::optional<std::string> plan{};

  /// Pins nodes by name, as in "camera=hostA,encode=1", over any pin in the code (TAGFLOW_PLACE).
  std::optional<std::string> place{};

  /// The stack that a kernel runs on. 8 MiB by default, like `main`'s.
  std::optional<std::size_t> stack_bytes{};

  /// When the runtime is this old, runs are cancelled, and later ones throw CancelledError
  /// (TAGFLOW_TIME_LIMIT). `run_main` then gives status 75.
  std::optional<std::chrono::duration<double>> time_limit{};

  /// A file that runs are saved to, and resumed from if it exists (TAGFLOW_CHECKPOINT). It is
  /// removed once all have completed. None if empty.
  std::optional<std::string> checkpoint{};
  /// From one checkpoint to the next (TAGFLOW_CHECKPOINT_EVERY). 5 s by default.
  std::optional<std::chrono::duration<double>> checkpoint_every{};
  /// Whatever else decides the results, such as the program's arguments. A checkpoint that was made
  /// with another text is refused.
  std::optional<std::string> checkpoint_identity{};

  /// A file in which a kernel that throws leaves its inputs (TAGFLOW_DUMP).
  std::optional<std::string> dump{};
  /// Such a file. The run that left it fires only that instruction, and throws (TAGFLOW_REPLAY).
  std::optional<std::string> replay{};

  /// Whether sampled instructions are fired again on another rank, and the run fails if their
  /// results differ (TAGFLOW_VERIFY=1).
  std::optional<bool> verify{};
};

}  // namespace tagflow
