#pragma once

#include <stdexcept>

#include "transport/transport.hpp"

namespace tagflow::detail {

/// The transport of a process that runs alone, without MPI.
class LoneTransport final : public Transport {
 public:
  Rank rank() const noexcept override { return 0; }
  int ranks() const noexcept override { return 1; }
  bool allows_any_thread() const noexcept override { return true; }

  void send(std::unique_ptr<Outgoing> /*outgoing*/) override {
    throw std::logic_error("a process that runs alone has no rank to send to");
  }

  bool progress(Traffic& /*traffic*/) override { return false; }
  void drain() override {}

  std::vector<std::vector<std::byte>> all_gather(const std::vector<std::byte>& own) override {
    return {own};
  }
};

}  // namespace tagflow::detail
