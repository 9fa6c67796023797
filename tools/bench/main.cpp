#include <fmt/core.h>
#include <CLI/CLI.hpp>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>
#include <system_error>
#include <vector>

#include "bench/balance/benches.hpp"
#include "bench/mjpeg/benches.hpp"
#include "bench/mjpeg/peers.hpp"
#include "bench/setting.hpp"

namespace tagflow::bench {
namespace {

using Benchmarks = std::map<std::string, std::function<void(const Setting&)>>;
using Peer = void (*)(const std::filesystem::path&, const std::filesystem::path&);

std::filesystem::path make_scratch_folder() {
  std::string name = std::filesystem::temp_directory_path() / "tagflow-bench-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw std::system_error(errno, std::generic_category(), "cannot make " + name);
  }
  return name;
}

void run_benchmarks(const Benchmarks& benchmarks, const std::vector<std::string>& chosen,
                    Setting setting) {
  setting.scratch = make_scratch_folder();
  try {
    for (const auto& [name, benchmark] : benchmarks) {
      if (chosen.empty() || std::ranges::count(chosen, name) > 0) {
        benchmark(setting);
      }
    }
  } catch (...) {
    std::filesystem::remove_all(setting.scratch);
    throw;
  }
  std::filesystem::remove_all(setting.scratch);
}

int parse_and_run(int argc, char** argv) {
  const Benchmarks benchmarks{
      {"balance", bench_balance}, {"mjpeg", bench_mjpeg}, {"scale", bench_scale}};
  // Whole processes are timed, so this program starts itself to run a hand-written peer.
  const std::map<std::string, Peer> peers{{"threads", encode_on_threads}, {"mpi", encode_on_ranks}};
  std::vector<std::string> chosen;
  std::vector<std::string> peer;
  bool is_on_ranks = false;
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
  command.add_option("--seconds", setting.seconds, "The length of the fastest contender's runs")
      ->check(CLI::Range(0.01, 60.0));
  command.add_option("--peer", peer)->expected(3)->group("");
  command.add_flag("--balance-on-ranks", is_on_ranks)->group("");
  try {
    command.parse(argc, argv);
  } catch (const CLI::ParseError& reason) {
    return command.exit(reason) == 0 ? 0 : 2;
  }

  if (is_on_ranks) {
    measure_balance(setting);
  } else if (peer.empty()) {
    run_benchmarks(benchmarks, chosen, setting);
  } else {
    peers.at(peer[0])(peer[1], peer[2]);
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
