#include "transport/mpi_library.hpp"

#include <mpi.h>
#include <tagflow/graph/error.hpp>

#include <atomic>
#include <cstdlib>

namespace tagflow::detail {
namespace {

std::mutex calls_mutex;
std::atomic<int> claims = 0;

bool is_finalised() {
  int finalised = 0;
  MPI_Finalized(&finalised);
  return finalised != 0;
}

void finalise_at_exit() {
  // A rank that exits in mid-run would wait in MPI_Finalize for ranks that wait for it. Leaving
  // without it has the launcher end the job.
  if (claims == 0 && !is_finalised()) {
    MPI_Finalize();
  }
}

}  // namespace

MpiLibrary::MpiLibrary() {
  const auto held = lock();
  if (is_finalised()) {
    throw Error("MPI has been finalised; make and destroy the runtime before MPI_Finalize");
  }
  int level = MPI_THREAD_SINGLE;
  if (!is_started()) {
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_SERIALIZED, &level);
    std::atexit(finalise_at_exit);
  }
  MPI_Query_thread(&level);
  allows_any_thread_ = level >= MPI_THREAD_SERIALIZED;
  ++claims;
}

MpiLibrary::~MpiLibrary() {
  --claims;
}

bool MpiLibrary::is_started() {
  int started = 0;
  MPI_Initialized(&started);
  return started != 0;
}

std::unique_lock<std::mutex> MpiLibrary::lock() {
  return std::unique_lock(calls_mutex);
}

}  // namespace tagflow::detail
