#include "bench/on_ranks.hpp"

#include <mpi.h>

#include <exception>
#include <fstream>
#include <iostream>

#include "bench/process.hpp"
#include "bench/work.hpp"

namespace tagflow::bench {
namespace {

std::filesystem::path findings_in(const Setting& setting) {
  return setting.scratch / "findings.json";
}

}  // namespace

void start_on_ranks(const std::string& name, const Setting& setting, Sheet& sheet) {
  run_timed(on_two_ranks() + Command{own_program(), "--on-ranks", name, "--data", setting.data,
                                     "--scratch", setting.scratch, "--rounds",
                                     std::to_string(setting.rounds), "--seconds",
                                     std::to_string(setting.seconds)},
            setting.scratch / "log");
  std::ifstream findings(findings_in(setting));
  sheet.read_json(findings);
}

void run_on_ranks(const Benchmark& benchmark, const Setting& setting) {
  int level = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
  Sheet sheet(false);
  benchmark(setting, sheet);
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  if (rank == 0) {
    std::ofstream findings(findings_in(setting));
    sheet.write_json(findings);
  }
  MPI_Finalize();
}

std::uint64_t agreed_rounds_for(double seconds) {
  std::uint64_t rounds = rounds_for(seconds);
  MPI_Bcast(&rounds, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
  return rounds;
}

double time_ranks(const std::function<void()>& action) {
  MPI_Barrier(MPI_COMM_WORLD);
  const double start = MPI_Wtime();
  try {
    action();
  } catch (const std::exception& error) {
    // The other rank may have found nothing wrong, and would wait for ever.
    std::cerr << "tagflow-bench: " << error.what() << '\n';
    MPI_Abort(MPI_COMM_WORLD, 1);
  }
  MPI_Barrier(MPI_COMM_WORLD);
  return MPI_Wtime() - start;
}

}  // namespace tagflow::bench
