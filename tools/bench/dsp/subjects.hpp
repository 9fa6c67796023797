#pragma once

#include <cstddef>
#include <filesystem>
#include <string>

#include "bench/dsp/programs.hpp"

namespace tagflow::bench {

/// Writes to `folder` an input of `items` or a few more, and what the plain loop makes of it.
/// Returns how long the input is.
std::size_t prepare_streams(const DspProgram& program, std::size_t items,
                            const std::filesystem::path& folder);

// Each gives the input in `folder` to the program of that name, once to warm up and once more, and
// throws if an output is wrong. It prints the seconds of the second time, and how many outputs the
// first had.

void time_plain_loop(const std::string& name, const std::string& folder);
void time_filter_module(const std::string& name, const std::string& folder);
/// After warming up, it waits until another process has too. They meet in `meeting_place`, which
/// must be an empty folder.
void time_twin_module(const std::string& name, const std::string& folder);

inline std::filesystem::path meeting_place(const std::filesystem::path& folder) {
  return folder / "ready";
}

}  // namespace tagflow::bench
