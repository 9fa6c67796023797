#pragma once

// What the interpreter itself costs, against other runtimes and against plain threads and MPI.

#include "bench/setting.hpp"
#include "bench/sheet.hpp"

namespace tagflow::bench {

void bench_stream(const Setting& setting, Sheet& sheet);
void bench_grain(const Setting& setting, Sheet& sheet);
void bench_match(const Setting& setting, Sheet& sheet);
void bench_recursion(const Setting& setting, Sheet& sheet);
void bench_latency(const Setting& setting, Sheet& sheet);
void bench_stencil(const Setting& setting, Sheet& sheet);
/// Whether a token's cost depends on the length of the stream, or on the size of the graph.
void bench_flat(const Setting& setting, Sheet& sheet);

// These are collective.
void bench_stencil_on_ranks(const Setting& setting, Sheet& sheet);
void bench_ranks(const Setting& setting, Sheet& sheet);
void bench_call(const Setting& setting, Sheet& sheet);

}  // namespace tagflow::bench
