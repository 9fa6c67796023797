#include "simulator/simulated_engine.hpp"

#include <algorithm>
#include <optional>
#include <stop_token>
#include <utility>

#include "simulator/simulation.hpp"

namespace tagflow::detail {
namespace {

class SimulatedTicket final : public RunTicket {
 public:
  SimulatedTicket(Layout layout, Machine machine)
      : layout_(std::move(layout)), machine_(std::move(machine)) {}

  void cancel() override { cancel_.request_stop(); }

  void wait() override {
    if (const std::optional<Layout> layout = std::exchange(layout_, std::nullopt)) {
      result_ = simulate(*layout, machine_, cancel_.get_token());
    }
  }

  // There are no hosted nodes here.
  void hear_host(Guest /*guest*/) override {}
  void drive(const std::function<bool()>& /*is_ready*/, Clock::time_point /*deadline*/) override {}

  Report report() const override {
    if (const std::optional<Failure>& failure = result_.outcomes.front().failure) {
      std::rethrow_exception(to_exception(*failure));
    }
    return result_.report;
  }

 private:
  std::optional<Layout> layout_;
  Machine machine_;
  std::stop_source cancel_;
  SimulationResult result_;
};

class SimulatedEngine final : public Engine {
 public:
  explicit SimulatedEngine(Machine machine)
      : machine_(std::move(machine)), cluster_(cluster_of(machine_)) {}

  const Cluster& cluster() const noexcept override { return cluster_; }

  std::shared_ptr<RunTicket> start(Graph graph, Author /*author*/) override {
    if (std::ranges::any_of(graph.ids(), [&graph](NodeId node) { return graph[node].hosted; })) {
      throw Error("a module's host runs in real time, so it cannot be simulated");
    }
    ++machine_.seed;
    return std::make_shared<SimulatedTicket>(Layout(std::move(graph), cluster_), machine_);
  }

 private:
  Machine machine_;
  Cluster cluster_;
};

}  // namespace

std::unique_ptr<Engine> make_simulated_engine(Machine machine) {
  return std::make_unique<SimulatedEngine>(std::move(machine));
}

}  // namespace tagflow::detail
