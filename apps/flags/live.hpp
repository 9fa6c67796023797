#pragma once

// The flags that make a program's input live.

#include <tagflow/graph/timing.hpp>
#include <tagflow/interpreter/runtime.hpp>

#include <optional>
#include <string_view>

#include "flags/run_app.hpp"
#include "flags/values.hpp"

namespace tagflow::flags {

struct LiveFlags {
  bool is_live = false;
  Time deadline;
  std::optional<Strictness> strictness;
};

/// Has `command` fill in `flags` when it parses.
void declare_live_flags(CLI::App& command, LiveFlags& flags);

/// Nothing unless one of the flags was given. A deadline that was is `usually` so strict.
std::optional<Live> timing_of(const LiveFlags& flags, Strictness usually);

/// On rank 0, tells on standard error what became of a live run's frames.
void print_timing(const Runtime& runtime, std::string_view program, const Report& report);

}  // namespace tagflow::flags
