#include "bench/overhead/mpi_peers.hpp"

#include <mpi.h>

#include <deque>
#include <numeric>
#include <vector>

namespace tagflow::bench {
namespace {

constexpr int item_tag = 0;
constexpr int last_tag = 1;
/// Items that rank 1 holds, so that it never waits for rank 0 to finish one.
constexpr std::size_t items_ahead = 4;

bool is_rank_0() {
  int rank = 0;
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  return rank == 0;
}

/// The first probe may only make progress.
bool has_result() {
  int found = 0;
  for (int probes = 0; probes < 2 && found == 0; ++probes) {
    MPI_Iprobe(1, item_tag, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  }
  return found != 0;
}

Number deal_items(const StreamJob& job) {
  std::vector<Number> results(job.items);
  std::deque<Number> sent;
  const auto take_result = [&] {
    MPI_Recv(&results[sent.front()], 1, MPI_UINT64_T, 1, item_tag, MPI_COMM_WORLD,
             MPI_STATUS_IGNORE);
    sent.pop_front();
  };
  for (Number item = 0; item < job.items; ++item) {
    while (has_result()) {
      take_result();
    }
    if (sent.size() < items_ahead) {
      MPI_Send(&item, 1, MPI_UINT64_T, 1, item_tag, MPI_COMM_WORLD);
      sent.push_back(item);
    } else {
      results[item] = work(item, job.rounds);
    }
  }
  MPI_Send(nullptr, 0, MPI_UINT64_T, 1, last_tag, MPI_COMM_WORLD);
  while (!sent.empty()) {
    take_result();
  }
  return std::accumulate(results.begin(), results.end(), Number{0}, checksum_with);
}

void serve_items(const StreamJob& job) {
  while (true) {
    Number item = 0;
    MPI_Status status;
    MPI_Recv(&item, 1, MPI_UINT64_T, 0, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
    if (status.MPI_TAG == last_tag) {
      return;
    }
    const Number result = work(item, job.rounds);
    MPI_Send(&result, 1, MPI_UINT64_T, 0, item_tag, MPI_COMM_WORLD);
  }
}

}  // namespace

Number farm_by_hand(const StreamJob& job) {
  if (is_rank_0()) {
    return deal_items(job);
  }
  serve_items(job);
  return 0;
}

Number send_by_hand(const Buffer& pattern, Number count) {
  Buffer landing(large_value(pattern, 0).size());
  const auto size = static_cast<int>(landing.size());
  Number checksum = 0;
  for (Number number = 0; number < count; ++number) {
    if (is_rank_0()) {
      MPI_Send(large_value(pattern, number).view().data(), size, MPI_BYTE, 1, item_tag,
               MPI_COMM_WORLD);
    } else {
      MPI_Recv(landing.edit().data(), size, MPI_BYTE, 0, item_tag, MPI_COMM_WORLD,
               MPI_STATUS_IGNORE);
      checksum = checksum_with(checksum, last_byte(landing));
    }
  }
  MPI_Bcast(&checksum, 1, MPI_UINT64_T, 1, MPI_COMM_WORLD);
  return checksum;
}

}  // namespace tagflow::bench
