#pragma once

#include <tagflow/interpreter/report.hpp>

#include <future>
#include <memory>

#include "engine.hpp"
#include "runtime/dispatcher.hpp"

namespace tagflow::detail {

/// The program's side of a run. It may outlive the dispatcher, which it uses only until the run is
/// done.
class LiveTicket final : public RunTicket {
 public:
  LiveTicket(Dispatcher& dispatcher, const std::shared_ptr<ActiveRun>& run);

  bool is_done() const;
  /// Whether it is done, and a cancellation has kept it from its natural end.
  bool was_cut_short() const;
  void cancel() override;

  /// Meanwhile the calling thread does what no other may: it fires the instructions of a sequential
  /// run, and makes the MPI calls if MPI allows no other thread.
  void wait() override;

  void hear_host(Guest guest) override;
  void drive(const std::function<bool()>& is_ready, Clock::time_point deadline) override;

  Report report() const override { return result_.get(); }

 private:
  Dispatcher& dispatcher_;
  bool sequential_;
  std::weak_ptr<ActiveRun> run_;
  std::shared_future<Report> result_;
};

}  // namespace tagflow::detail
