#pragma once

#include <atomic>
#include <cstdint>
#include <mutex>
#include <optional>

#include "dataflow/kernel_caller.hpp"
#include "dataflow/layout.hpp"
#include "dataflow/ledger.hpp"
#include "dataflow/matcher.hpp"
#include "dataflow/router.hpp"
#include "dataflow/sources.hpp"
#include "dataflow/stepper.hpp"
#include "protocol/coordinator.hpp"

namespace tagflow::detail {

/// One run on one rank: events go in, and Effects come out.
///
/// It has no thread, clock or transport. A driver fires the instructions and delivers the parcels,
/// in any order and from any number of threads, until an Outcome appears.
class Execution {
 public:
  Execution(std::uint64_t run, Layout layout);

  /// The first event. With a `refusal`, the run fails on every rank before it begins.
  void start(const std::optional<Failure>& refusal, Effects& effects);

  void fire(Instruction instruction, FiringHost& host, Effects& effects);

  /// `reader` stands just after the parcel's header.
  void receive(Rank sender, const Message& message, ParcelReader& reader, Effects& effects);

  void cancel(Effects& effects);

  const Layout& layout() const noexcept { return layout_; }
  Advance advance() const { return sources_.advance(); }

 private:
  /// Handles the letters for this rank, and those that they cause, and packs the others.
  void settle(Effects& effects);
  void handle(Rank sender, const Message& message, Effects& effects);

  void on(Rank sender, const Begin& begin, Effects& effects);
  void on(Rank sender, const Stop& stop, Effects& effects);
  void on(Rank sender, const Close& close, Effects& effects);
  void on(Rank sender, const Departure& departure, Effects& effects);

  template <class Request>
  void coordinate(Rank sender, const Request& request, Effects& effects);

  std::uint64_t run_;
  Layout layout_;
  Ledger ledger_;
  KernelCaller kernels_;
  Matcher matcher_;
  Router router_;
  Sources sources_;
  Stepper stepper_;
  std::atomic<bool> cancelled_ = false;

  std::mutex coordinator_mutex_;
  /// Only rank 0's is ever spoken to.
  Coordinator coordinator_;
};

}  // namespace tagflow::detail
