#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/interpreter/report.hpp>

#include <cstdint>
#include <functional>
#include <memory>

#include "clock.hpp"
#include "dataflow/cluster.hpp"

namespace tagflow::detail {

/// Whether a host program's thread, which is about to wait for a module, may fire what is quick.
/// Only one at a time may.
enum class Guest : std::uint8_t { leaves, works };

/// What a Run is made of. It may outlive its engine.
class RunTicket {
 public:
  RunTicket() = default;
  RunTicket(const RunTicket&) = delete;
  RunTicket& operator=(const RunTicket&) = delete;
  virtual ~RunTicket() = default;

  virtual void cancel() = 0;
  virtual void wait() = 0;

  // For a run with hosted nodes.

  virtual void hear_host(Guest guest) = 0;
  /// If the run needs the calling thread, as a sequential one does, lends it until `is_ready`, the
  /// run's end or the deadline. It does not stop for the deadline while there is work.
  virtual void drive(const std::function<bool()>& is_ready, Clock::time_point deadline) = 0;

  /// Throws the run's Error if it failed. The run must have been waited for.
  virtual Report report() const = 0;
};

/// The library's own runs show no progress, write no graph or trace, and follow no pins or plan
/// from outside.
enum class Author : std::uint8_t { user, library };

/// What a Runtime is made of: threads and MPI, or the simulator.
class Engine {
 public:
  Engine() = default;
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  virtual ~Engine() = default;

  virtual const Cluster& cluster() const noexcept = 0;

  /// Throws Error if the graph is invalid or cannot be placed.
  virtual std::shared_ptr<RunTicket> start(Graph graph, Author author) = 0;
};

}  // namespace tagflow::detail
