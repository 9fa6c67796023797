// A program that owns MPI: it asks for no thread support, and splits its ranks into groups.

#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>
#include <tagflow/mpi.hpp>
#include <tagflow/tagflow.hpp>

#include <ranges>
#include <thread>

using namespace tagflow;

namespace {

const std::thread::id main_thread = std::this_thread::get_id();
std::atomic<int> probes = 0;
std::atomic<int> probes_off_main_thread = 0;

int world_rank() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank;
}

}  // namespace

// MPI's profiling interface lets a program stand between a library and MPI.
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int MPI_Improbe(int source, int tag, MPI_Comm comm, int* flag, MPI_Message* message,
                           MPI_Status* status) {
  ++probes;
  probes_off_main_thread += std::this_thread::get_id() == main_thread ? 0 : 1;
  return PMPI_Improbe(source, tag, comm, flag, message, status);
}

TEST_CASE("each group of ranks runs its own jobs, between the host's own messages") {
  const int group = world_rank() % 2;
  MPI_Comm communicator = MPI_COMM_NULL;
  MPI_Comm_split(MPI_COMM_WORLD, group, 0, &communicator);
  {
    Runtime runtime(communicator, {.workers = 2});
    CHECK(runtime.ranks() == 2);
    CHECK(runtime.rank() == world_rank() / 2);
    for (int round = 0; round < 10; ++round) {
      int result = call(runtime, farm([round](int n) { return n + round; }), 100 * group);
      MPI_Allreduce(MPI_IN_PLACE, &result, 1, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
      CHECK(result == 200 + (4 * round));
    }
  }
  MPI_Comm_free(&communicator);
}

TEST_CASE("without thread support only the calling thread uses MPI, and none does between runs") {
  Runtime runtime;
  CHECK(runtime.ranks() == 4);
  long total = 0;
  runtime.run(pipeline(from(std::views::iota(0, 500)), farm([](int n) { return 2L * n; }),
                       fold(total, std::plus())));
  CHECK(total == (runtime.rank() == 0 ? 500 * 499 : 0));

  const int probes_after_run = probes;
  std::this_thread::sleep_for(std::chrono::milliseconds(20));
  CHECK(probes_after_run > 0);
  CHECK(probes == probes_after_run);
  CHECK(probes_off_main_thread == 0);
}

TEST_CASE("without thread support a module's ranks work while they call it or finish it") {
  Runtime runtime;
  Module<int, int> module(runtime,
                          on_rank(3, [](int n, Firing& firing) { return n + firing.rank(); }));
  if (module.is_host()) {
    CHECK(module.call(10) == 13);
    module.push(20);
    CHECK(module.pull() == 23);
  }
  CHECK(module.finish().ages == 2);
  CHECK(probes_off_main_thread == 0);
}

TEST_CASE("a null communicator is refused") {
  CHECK_THROWS_AS(Runtime(MPI_COMM_NULL, {}), UsageError);
}

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  doctest::Context context(argc, argv);
  context.setOption("minimal", world_rank() != 0);
  const int status = context.run();
  MPI_Finalize();
  return status;
}
