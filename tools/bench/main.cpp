#include <CLI/CLI.hpp>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <iostream>
#include <map>
#include <string>
#include <vector>

#include "bench/balance/benches.hpp"
#include "bench/dsp/benches.hpp"
#include "bench/dsp/subjects.hpp"
#include "bench/fields/benches.hpp"
#include "bench/flow/benches.hpp"
#include "bench/mjpeg/benches.hpp"
#include "bench/mjpeg/peers.hpp"
#include "bench/on_ranks.hpp"
#include "bench/overhead/benches.hpp"
#include "bench/realtime/benches.hpp"
#include "bench/setting.hpp"
#include "bench/sift/benches.hpp"
#include "bench/trace/benches.hpp"
#include "bench/vision/benches.hpp"
#include "system/temporary.hpp"

namespace tagflow::bench {
namespace {

using Benchmarks = std::map<std::string, Benchmark>;
using Peer = std::function<void(const std::string&, const std::string&)>;

void run_benchmarks(const Benchmarks& benchmarks, const std::vector<std::string>& chosen,
                    Setting setting, Sheet& sheet) {
  const tools::TemporaryFolder scratch;
  setting.scratch = scratch.path();
  for (const auto& [name, benchmark] : benchmarks) {
    if (chosen.empty() || std::ranges::count(chosen, name) > 0) {
      benchmark(setting, sheet);
    }
  }
}

void bench_realtime(const Setting& setting, Sheet& sheet) {
  bench_live(setting, sheet);
  bench_shares(setting, sheet);
}

void bench_dsp(const Setting& setting, Sheet& sheet) {
  bench_graphs(setting, sheet);
  bench_module_calls(setting, sheet);
}

Benchmarks benchmarks_on_ranks() {
  return {{"balance", bench_balance},
          {"call", bench_call},
          {"ranks", bench_ranks},
          {"realtime", bench_realtime},
          {"stencil", bench_stencil_on_ranks}};
}

Benchmarks all_benchmarks() {
  Benchmarks benchmarks{{"flat", bench_flat},       {"grain", bench_grain},
                        {"latency", bench_latency}, {"match", bench_match},
                        {"mjpeg", bench_mjpeg},     {"recursion", bench_recursion},
                        {"scale", bench_scale},     {"stencil", bench_stencil},
                        {"stream", bench_stream},   {"predict", bench_predict},
                        {"trace", bench_trace},     {"fields", bench_fields},
                        {"sift", bench_sift},       {"vision", bench_vision},
                        {"dsp", bench_dsp},         {"checkpoint", bench_checkpoint}};
#ifdef TAGFLOW_BENCH_FLOW
  benchmarks["flow"] = bench_flow;
#endif
  for (const auto& [name, part_on_ranks] : benchmarks_on_ranks()) {
    benchmarks[name] = [name, own_part = benchmarks[name]](const Setting& setting, Sheet& sheet) {
      if (own_part) {
        own_part(setting, sheet);
      }
      start_on_ranks(name, setting, sheet);
    };
  }
  return benchmarks;
}

/// Whole processes are timed, so this program starts itself to run a peer or a subject.
std::map<std::string, Peer> all_peers() {
  return {
#ifdef TAGFLOW_BENCH_OPENMP
      {"blur", blur_with_openmp},
#endif
      {"blocks", encode_blocks_in_a_loop},
      {"chain", time_chain},
      {"chain-stream", time_chain_on_stream},
      {"dsp-loop", time_plain_loop},
      {"dsp-module", time_filter_module},
      {"dsp-twin", time_twin_module},
      {"label", time_labelling},
      {"mpi", encode_on_ranks},
      {"sift", time_detection},
      {"subject", run_subject},
      {"threads", encode_on_threads}};
}

int parse_and_run(int argc, char** argv) {
  const Benchmarks benchmarks = all_benchmarks();
  std::vector<std::string> chosen;
  std::vector<std::string> peer;
  std::string on_ranks;
  bool wants_json = false;
  Setting setting;

  CLI::App command("Measures Tagflow against its peers. Run it on an idle machine.",
                   "tagflow-bench");
  command.option_defaults()->always_capture_default();
  command.add_option("NAME", chosen, "The benchmarks to run")
      ->check(CLI::IsMember(benchmarks))
      ->default_str("all");
  command.add_option("--data", setting.data, "The folder of public videos")
      ->envname("TAGFLOW_TEST_DATA");
  command.add_option("--rounds", setting.rounds, "Runs of each contender")
      ->check(CLI::Range(1, 999));
  command
      .add_option("--seconds", setting.seconds,
                  "The length of a run of mjpeg; others scale with it")
      ->check(CLI::Range(0.01, 60.0));
  command.add_flag("--json", wants_json, "Print the figures as JSON, at the end");
  command.add_option("--peer", peer)->expected(3)->group("");
  command.add_option("--on-ranks", on_ranks)->group("");
  command.add_option("--scratch", setting.scratch)->group("");
  try {
    command.parse(argc, argv);
  } catch (const CLI::ParseError& reason) {
    return command.exit(reason) == 0 ? 0 : 2;
  }

  if (!on_ranks.empty()) {
    run_on_ranks(benchmarks_on_ranks().at(on_ranks), setting);
  } else if (!peer.empty()) {
    all_peers().at(peer[0])(peer[1], peer[2]);
  } else {
    Sheet sheet(!wants_json);
    run_benchmarks(benchmarks, chosen, setting, sheet);
    if (wants_json) {
      sheet.write_json(std::cout);
    }
  }
  return 0;
}

}  // namespace
}  // namespace tagflow::bench

int main(int argc, char** argv) {
  // Results appear as they come, also in a log.
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  try {
    return tagflow::bench::parse_and_run(argc, argv);
  } catch (const std::exception& error) {
    std::fprintf(stderr, "tagflow-bench: %s\n", error.what());
    return 1;
  }
}
