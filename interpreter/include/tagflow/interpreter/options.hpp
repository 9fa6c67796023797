#pragma once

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
};

}  // namespace tagflow
