#pragma once

#include <string>

#include "bench/setting.hpp"
#include "bench/sheet.hpp"

namespace tagflow::bench {

/// What recording a trace costs, and reading one.
void bench_trace(const Setting& setting, Sheet& sheet);

/// How near predictions and plans come to what is then measured.
void bench_predict(const Setting& setting, Sheet& sheet);

/// Runs one of the programs that those two start as a process: "tree", "parts" or "stream".
void run_subject(const std::string& name, const std::string& size);

}  // namespace tagflow::bench
