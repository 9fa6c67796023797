#pragma once

#include <tagflow/graph/graph.hpp>
#include <tagflow/interpreter/runtime.hpp>

#include <atomic>
#include <chrono>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>

namespace tagflow::detail {

class Hatch;

/// A run whose source and sink are the host program: a module, with its types erased.
/// Module's comments say what each function does. Thread-safe once started.
class HostedRun {
 public:
  using Deadline = std::chrono::steady_clock::time_point;

  HostedRun();
  HostedRun(const HostedRun&) = delete;
  HostedRun& operator=(const HostedRun&) = delete;
  ~HostedRun();

  // Either may be left out, if the graph has a source or a sink of its own.
  Outlet add_inlet(Graph& graph, const ValueType& type);
  void add_outlet(Graph& graph, Outlet producer);

  void start(Runtime& runtime, Graph graph, const std::optional<Group>& group);

  bool is_host() const noexcept { return is_host_; }

  /// While it waits, and afterwards, it gives the results that there are to `consume`, if any.
  void push(Value item, const std::function<void(Value&)>& consume);
  /// Calls `make` for the item only if there is room.
  bool try_push(const std::function<Value()>& make);

  /// Gives no value at the end, or at the deadline.
  Value pull(Deadline deadline);

  /// Pushes what `next` gives until that is no value, and returns a token for each, which may be a
  /// gap.
  Values call(const std::function<Value()>& next);

  void close();
  void cancel();
  Report finish();

 private:
  Report wait_for_end();
  /// Whether there is room for an item, or no point in waiting for that.
  bool may_put() const;
  void check_caller() const;
  bool await(const std::function<bool()>& is_ready, Deadline deadline);
  void await_room(bool wants_results);
  /// If the run takes no more, throws the reason.
  void admit(Value item);
  void push_all(const std::function<Value()>& next);
  Values end_call();
  Value take_result();

  std::shared_ptr<Hatch> hatch_;
  /// Both are empty until it has started.
  Run run_{nullptr};
  std::shared_ptr<RunTicket> ticket_;
  bool is_host_ = false;
  std::optional<NodeId> inlet_;
  const ValueType* inlet_type_ = nullptr;
  bool has_outlet_ = false;
  bool keeps_ages_ = false;
  /// Held by whoever pushes or calls, so that a call's items have consecutive ages.
  std::mutex entrance_;
  std::atomic<bool> has_told_of_wait_ = false;
  std::atomic<bool> has_told_of_end_ = false;
};

}  // namespace tagflow::detail
