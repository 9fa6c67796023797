#pragma once

#include <mpi.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "transport/mpi_library.hpp"
#include "transport/transport.hpp"

namespace tagflow::detail {

/// Parcels over a private duplicate of an MPI communicator. Making and destroying are collective.
/// An error inside MPI ends the job, so no call's result is checked.
class MpiTransport final : public Transport {
 public:
  explicit MpiTransport(MPI_Comm communicator);
  ~MpiTransport() override;

  Rank rank() const noexcept override { return rank_; }
  int ranks() const noexcept override { return ranks_; }
  bool allows_any_thread() const noexcept override { return library_.allows_any_thread(); }

  void send(std::unique_ptr<Outgoing> outgoing) override;
  bool progress(Traffic& traffic) override;
  void drain() override;
  std::vector<std::vector<std::byte>> all_gather(const std::vector<std::byte>& own) override;

 private:
  struct Sending {
    std::vector<MPI_Request> requests;
    std::vector<std::byte> envelope;
    std::unique_ptr<Outgoing> outgoing;
  };

  struct Receiving {
    std::vector<MPI_Request> requests;
    Incoming incoming;
  };

  /// Returns the bytes of the bulk that follows it; none if no envelope has come.
  std::optional<std::size_t> accept_envelope();

  MpiLibrary library_;
  MPI_Comm communicator_ = MPI_COMM_NULL;
  Rank rank_ = 0;
  int ranks_ = 0;
  std::vector<Sending> sending_;
  std::vector<Receiving> receiving_;
  /// Envelopes so far, by which `drain` knows how many are still to come.
  std::vector<std::uint64_t> sent_to_;
  std::uint64_t received_ = 0;
};

}  // namespace tagflow::detail
