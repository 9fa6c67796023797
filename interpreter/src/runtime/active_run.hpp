#pragma once

#include <tagflow/interpreter/report.hpp>

#include <cstdint>
#include <future>
#include <memory>
#include <optional>
#include <string>

#include "dataflow/execution.hpp"
#include "dataflow/firing/firing_host.hpp"
#include "runtime/progress_display.hpp"
#include "transport/network.hpp"

namespace tagflow::detail {

/// Where the inputs of a kernel that throws are to go.
struct DumpDestination {
  std::string path;
  /// How many runs the program has started before.
  std::uint64_t run = 0;
};

/// An Execution in the real runtime.
///
/// The run table holds it until its outcome is known, and so does each of its jobs and parcels.
/// Only when the last of them lets go is the result published: by then nothing of the run is left
/// on this rank, and MPI is no longer being used for it.
class ActiveRun : public std::enable_shared_from_this<ActiveRun> {
 public:
  ActiveRun(std::uint64_t number, Layout layout, Network& network, FairShare& fair_share,
            Progress progress, TraceSetting trace, std::optional<DumpDestination> dump);
  ActiveRun(const ActiveRun&) = delete;
  ActiveRun& operator=(const ActiveRun&) = delete;
  ~ActiveRun();

  std::uint64_t number() const noexcept { return number_; }
  Execution& execution() noexcept { return *execution_; }

  /// May be called once.
  std::shared_future<Report> result() { return result_.get_future(); }

  void conclude(Outcome outcome) { outcome_ = std::move(outcome); }

  /// One thread at a time.
  void show_progress();

 private:
  void leave_dump() const;

  std::uint64_t number_;
  Clock::time_point started_ = Clock::now();
  std::unique_ptr<Network::Lease> lease_;
  TraceSetting trace_;
  std::optional<DumpDestination> dump_;
  std::unique_ptr<Execution> execution_;
  ProgressDisplay display_;
  Outcome outcome_;
  std::promise<Report> result_;
};

}  // namespace tagflow::detail
