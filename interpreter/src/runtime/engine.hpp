#pragma once

#include <tagflow/graph/graph.hpp>

#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "runtime/dispatcher.hpp"
#include "runtime/monitor.hpp"
#include "runtime/run_ticket.hpp"
#include "runtime/settings.hpp"
#include "workers/crew.hpp"

namespace tagflow::detail {

/// What a Runtime is made of.
class Engine {
 public:
  Engine(std::shared_ptr<Transport> transport, const Options& options);
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  ~Engine();

  const Cluster& cluster() const noexcept { return settings_.cluster; }
  const Network& network() noexcept { return dispatcher_.network(); }

  std::shared_ptr<RunTicket> start(Graph graph);

 private:
  std::optional<Failure> announce(const Layout& layout);
  bool do_chores();

  Settings settings_;
  Dispatcher dispatcher_;
  Crew crew_;

  std::mutex start_mutex_;
  std::vector<std::shared_ptr<RunTicket>> unfinished_;
  std::set<std::string> warnings_given_;

  Monitor monitor_;
};

}  // namespace tagflow::detail
