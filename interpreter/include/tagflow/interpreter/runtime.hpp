#pragma once

#include <tagflow/graph/error.hpp>
#include <tagflow/graph/graph.hpp>
#include <tagflow/interpreter/options.hpp>
#include <tagflow/interpreter/report.hpp>
#include <tagflow/interpreter/run.hpp>

#include <memory>
#include <utility>

namespace tagflow {

class Runtime;

namespace detail {

class Engine;
class Transport;

/// <tagflow/mpi.hpp> specialises this for MPI_Comm, so that nothing else includes mpi.h.
template <class Communicator>
struct Connector;

template <class T>
concept Communicator = requires(T communicator) { Connector<T>::connect(communicator); };

/// The library's own way into a Runtime.
struct RuntimeAccess {
  /// For starting runs. Throws Error inside a kernel.
  static Engine& engine(Runtime& runtime);
};

}  // namespace detail

/// The interpreter on one rank: its workers, and its link to the other ranks.
///
/// Every rank makes its runtime, starts the same programs in the same order, and destroys it.
/// Making and destroying wait for the other ranks. The constructors throw UsageError on a wrong
/// option. A runtime installs no signal handler; `run_main` does.
class Runtime {
 public:
  /// Joins the other ranks if a launcher such as mpirun started this process, or the program has
  /// initialised MPI. Otherwise runs alone, and never starts MPI.
  explicit Runtime(const Options& options = {});
  Runtime(int argc, char** argv, const Options& options = {});

  /// Joins the ranks of a host program's communicator. Needs <tagflow/mpi.hpp>.
  template <detail::Communicator Communicator>
  explicit Runtime(Communicator communicator, const Options& options = {})
      : Runtime(detail::Connector<Communicator>::connect(communicator), options) {}

  /// For the library's own use.
  explicit Runtime(std::unique_ptr<detail::Engine> engine) noexcept;

  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

  /// Cancels unfinished runs and waits for them. A run that other ranks start later fails.
  ~Runtime();

  Rank rank() const noexcept;
  int ranks() const noexcept;

  /// The workers of this rank.
  int workers() const noexcept;

  /// Starts a copy of `program`; move one that cannot be copied. Throws Error if its graph is
  /// invalid, or when called inside a kernel.
  template <Program AnyProgram>
  Run start(AnyProgram program) {
    return start_graph(build_graph(std::move(program)));
  }

  /// Starts `program` as a member of `group`, but for any streams that have a group of their own.
  /// Throws UsageError on a share that is out of range.
  template <Program AnyProgram>
  Run start(AnyProgram program, const Group& group) {
    detail::check_group(group);
    detail::Graph graph = build_graph(std::move(program));
    graph.put_in_group(0, group);
    return start_graph(std::move(graph));
  }

  /// Starts `program` and waits for it.
  template <Program AnyProgram>
  Report run(AnyProgram program) {
    Run started = start(std::move(program));
    return started.wait();
  }

  template <Program AnyProgram>
  Report run(AnyProgram program, const Group& group) {
    Run started = start(std::move(program), group);
    return started.wait();
  }

 private:
  friend detail::RuntimeAccess;

  Runtime(std::shared_ptr<detail::Transport> transport, const Options& options);

  Run start_graph(detail::Graph graph);

  std::unique_ptr<detail::Engine> engine_;
};

}  // namespace tagflow
