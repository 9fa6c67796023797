#include "runtime/active_run.hpp"

#include <utility>

namespace tagflow::detail {

ActiveRun::ActiveRun(std::uint64_t number, Layout layout, Network& network, Progress progress)
    : number_(number),
      lease_(std::make_unique<Network::Lease>(network)),
      execution_(std::make_unique<Execution>(number, std::move(layout))),
      display_(progress) {}

ActiveRun::~ActiveRun() {
  Report report = make_report();
  if (outcome_.failure) {
    display_.abandon();
  } else {
    display_.finish({.done = report.ages, .total = execution_->advance().total}, report.elapsed);
  }
  execution_.reset();
  lease_.reset();
  if (outcome_.failure) {
    result_.set_exception(to_exception(*outcome_.failure));
  } else {
    result_.set_value(std::move(report));
  }
}

void ActiveRun::show_progress() {
  const Seconds elapsed = Clock::now() - started_;
  if (display_.is_due(elapsed)) {
    display_.show(execution_->advance(), elapsed);
  }
}

Report ActiveRun::make_report() const {
  const Layout& layout = execution_->layout();
  Report report{.ages = outcome_.ages,
                .elapsed = Clock::now() - started_,
                .cancelled = outcome_.cancelled,
                .nodes = {}};
  const std::vector<std::uint64_t> none_fired(layout.cluster().workers.size());
  for (const NodeId node : layout.graph().ids()) {
    report.nodes.push_back({.name = layout.graph()[node].name, .instructions = none_fired});
  }
  for (const InstructionCount& fired : outcome_.instructions) {
    report.nodes[fired.node].instructions[static_cast<std::size_t>(fired.rank)] = fired.count;
  }
  return report;
}

}  // namespace tagflow::detail
