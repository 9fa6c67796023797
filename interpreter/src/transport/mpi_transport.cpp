#include "transport/mpi_transport.hpp"

#include <tagflow/graph/error.hpp>
#include <tagflow/mpi.hpp>

#include <numeric>
#include <thread>
#include <utility>

#include "transport/backoff.hpp"
#include "transport/envelope.hpp"

namespace tagflow::detail {
namespace {

// MPI keeps the order of one sender's messages under one tag. So pieces meet the right receives,
// as long as those are posted in the order of their envelopes.
constexpr int envelope_tag = 0;
constexpr int piece_tag = 1;

/// What has come is best used while it is in the cache, and its buffer then serves the next value.
constexpr std::size_t most_bytes_a_poll = std::size_t{1} << 20;

bool are_complete(std::span<MPI_Request> requests) {
  int complete = 0;
  MPI_Testall(static_cast<int>(requests.size()), requests.data(), &complete, MPI_STATUSES_IGNORE);
  return complete != 0;
}

/// Removes the transfers that are complete, and appends the `cargo` of each to `done`.
template <class Transfer, class Cargo>
void collect_complete(std::vector<Transfer>& transfers, Cargo Transfer::* cargo,
                      std::vector<Cargo>& done) {
  auto kept = transfers.begin();
  for (Transfer& transfer : transfers) {
    if (are_complete(transfer.requests)) {
      done.push_back(std::move(transfer.*cargo));
    } else {
      std::swap(*kept++, transfer);
    }
  }
  transfers.erase(kept, transfers.end());
}

/// Waits without spinning, and lets other runtimes use MPI meanwhile.
template <class Condition>
void wait_until(Condition is_met) {
  Backoff backoff;
  while (!is_met()) {
    std::this_thread::sleep_for(backoff.next_pause());
  }
}

/// Runs the collective operation that `start` begins.
template <class Start>
void run_collective(Start start) {
  MPI_Request request = MPI_REQUEST_NULL;
  {
    const auto lock = MpiLibrary::lock();
    start(&request);
  }
  wait_until([&request] {
    const auto lock = MpiLibrary::lock();
    return are_complete({&request, 1});
  });
}

}  // namespace

std::shared_ptr<Transport> Connector<MPI_Comm>::connect(MPI_Comm communicator) {
  if (!MpiLibrary::is_started()) {
    throw UsageError("a runtime was given a communicator, but MPI_Init has not been called");
  }
  if (communicator == MPI_COMM_NULL) {
    throw UsageError("a runtime was given MPI_COMM_NULL");
  }
  return std::make_shared<MpiTransport>(communicator);
}

MpiTransport::MpiTransport(MPI_Comm communicator) {
  run_collective([&](MPI_Request* done) { MPI_Comm_idup(communicator, &communicator_, done); });
  const auto lock = MpiLibrary::lock();
  MPI_Comm_set_errhandler(communicator_, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_rank(communicator_, &rank_);
  MPI_Comm_size(communicator_, &ranks_);
  sent_to_.resize(static_cast<std::size_t>(ranks_));
}

MpiTransport::~MpiTransport() {
  const auto lock = MpiLibrary::lock();
  MPI_Comm_free(&communicator_);
}

void MpiTransport::send(std::unique_ptr<Outgoing> outgoing) {
  Sending sending{.requests = {}, .envelope = make_envelope(outgoing->parcel), .outgoing = {}};
  const auto start = [&](std::span<const std::byte> bytes, int tag) {
    MPI_Isend(bytes.data(), static_cast<int>(bytes.size()), MPI_BYTE, outgoing->to, tag,
              communicator_, &sending.requests.emplace_back());
  };
  const auto lock = MpiLibrary::lock();
  start(sending.envelope, envelope_tag);
  for (const std::span<const std::byte> piece : pieces_to_send(outgoing->parcel)) {
    start(piece, piece_tag);
  }
  ++sent_to_[static_cast<std::size_t>(outgoing->to)];
  sending.outgoing = std::move(outgoing);
  sending_.push_back(std::move(sending));
}

bool MpiTransport::progress(Traffic& traffic) {
  const auto lock = MpiLibrary::lock();
  // One failed probe may only have made progress; the next one finds the message.
  std::size_t accepted_bytes = 0;
  for (int misses = 0; misses < 2 && accepted_bytes < most_bytes_a_poll;) {
    const std::optional<std::size_t> bytes = accept_envelope();
    misses = bytes ? 0 : misses + 1;
    accepted_bytes += bytes.value_or(0);
  }
  collect_complete(receiving_, &Receiving::incoming, traffic.arrived);
  collect_complete(sending_, &Sending::outgoing, traffic.sent);
  return !sending_.empty() || !receiving_.empty();
}

std::optional<std::size_t> MpiTransport::accept_envelope() {
  int found = 0;
  MPI_Message message = MPI_MESSAGE_NULL;
  MPI_Status status;
  MPI_Improbe(MPI_ANY_SOURCE, envelope_tag, communicator_, &found, &message, &status);
  if (found == 0) {
    return std::nullopt;
  }
  int size = 0;
  MPI_Get_count(&status, MPI_BYTE, &size);
  std::vector<std::byte> envelope(static_cast<std::size_t>(size));
  MPI_Mrecv(envelope.data(), size, MPI_BYTE, &message, MPI_STATUS_IGNORE);
  ++received_;

  Receiving& receiving = receiving_.emplace_back();
  receiving.incoming = {.from = status.MPI_SOURCE, .parcel = open_envelope(std::move(envelope))};
  std::size_t bulk = 0;
  for (const std::span<std::byte> piece : pieces_to_receive(receiving.incoming.parcel)) {
    bulk += piece.size();
    MPI_Irecv(piece.data(), static_cast<int>(piece.size()), MPI_BYTE, status.MPI_SOURCE, piece_tag,
              communicator_, &receiving.requests.emplace_back());
  }
  return bulk;
}

void MpiTransport::drain() {
  std::uint64_t expected = 0;
  MPI_Request counting = MPI_REQUEST_NULL;
  {
    const auto lock = MpiLibrary::lock();
    MPI_Ireduce_scatter_block(sent_to_.data(), &expected, 1, MPI_UINT64_T, MPI_SUM, communicator_,
                              &counting);
  }
  // Parcels are taken in while the count is made: a rank may not get here until one has left it.
  wait_until([&] {
    Traffic unwanted;
    const bool under_way = progress(unwanted);
    const auto lock = MpiLibrary::lock();
    return are_complete({&counting, 1}) && received_ == expected && !under_way;
  });
}

std::vector<std::vector<std::byte>> MpiTransport::all_gather(const std::vector<std::byte>& own) {
  const auto own_size = static_cast<int>(own.size());
  std::vector<int> sizes(static_cast<std::size_t>(ranks_));
  run_collective([&](MPI_Request* done) {
    MPI_Iallgather(&own_size, 1, MPI_INT, sizes.data(), 1, MPI_INT, communicator_, done);
  });

  std::vector<int> offsets(sizes.size());
  std::exclusive_scan(sizes.begin(), sizes.end(), offsets.begin(), 0);
  std::vector<std::byte> all(static_cast<std::size_t>(offsets.back() + sizes.back()));
  run_collective([&](MPI_Request* done) {
    MPI_Iallgatherv(own.data(), own_size, MPI_BYTE, all.data(), sizes.data(), offsets.data(),
                    MPI_BYTE, communicator_, done);
  });

  std::vector<std::vector<std::byte>> by_rank;
  for (std::size_t rank = 0; rank < sizes.size(); ++rank) {
    const auto first = all.begin() + offsets[rank];
    by_rank.emplace_back(first, first + sizes[rank]);
  }
  return by_rank;
}

}  // namespace tagflow::detail
