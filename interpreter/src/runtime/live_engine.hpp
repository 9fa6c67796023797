#pragma once

#include <tagflow/graph/graph.hpp>

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine.hpp"
#include "inspection/dump_file.hpp"
#include "runtime/checkpointing.hpp"
#include "runtime/dispatcher.hpp"
#include "runtime/live_ticket.hpp"
#include "runtime/monitor.hpp"
#include "runtime/settings.hpp"
#include "runtime/tracing.hpp"
#include "workers/crew.hpp"

namespace tagflow::detail {

/// Runs programs on worker threads, or on the calling one, and over a transport.
class LiveEngine final : public Engine {
 public:
  LiveEngine(std::shared_ptr<Transport> transport, const Options& options);
  ~LiveEngine() override;

  const Cluster& cluster() const noexcept override { return settings_.cluster; }
  const Network& network() noexcept { return dispatcher_.network(); }

  std::shared_ptr<RunTicket> start(Graph graph, Author author) override;

  /// For the end of a program. Throws Error if the run of a replay has not come.
  void check_was_replayed();
  /// On rank 0, a sentence for the user if the time limit has cut a run short.
  std::optional<std::string> explain_time_limit();

 private:
  Layout lay_out(Graph graph, Author author);
  bool is_out_of_time() const;
  std::optional<Failure> announce(const Layout& layout, const std::vector<std::string>& unplaced);
  void tell_once(const std::string& message);
  void favour_next_run();
  Monitor::Finding do_chores();

  Clock::time_point made_ = Clock::now();
  Settings settings_;
  std::optional<DumpRecord> replayed_;
  Checkpointing checkpointing_;
  Tracing tracing_;
  Dispatcher dispatcher_;
  Crew crew_;

  std::mutex start_mutex_;
  std::vector<std::shared_ptr<LiveTicket>> unfinished_;
  std::set<std::string> told_;
  /// Those of the library do not count.
  std::uint64_t runs_started_ = 0;

  /// How often the runs have taken turns.
  std::size_t turns_ = 0;
  Monitor monitor_;
};

}  // namespace tagflow::detail
