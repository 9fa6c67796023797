#include "runtime/active_run.hpp"

#include <utility>

#include "checkpoints/outline.hpp"
#include "dataflow/report.hpp"
#include "inspection/dump_file.hpp"
#include "runtime/tracing.hpp"
#include "text/standard_streams.hpp"

namespace tagflow::detail {

ActiveRun::ActiveRun(std::uint64_t number, Layout layout, Network& network, FairShare& fair_share,
                     Progress progress, TraceSetting trace, std::optional<DumpDestination> dump)
    : number_(number),
      lease_(std::make_unique<Network::Lease>(network)),
      trace_(std::move(trace)),
      dump_(std::move(dump)),
      execution_(
          std::make_unique<Execution>(number, std::move(layout), Clock::now, fair_share, trace_)),
      display_(progress) {}

ActiveRun::~ActiveRun() {
  Report report = make_report(execution_->layout(), outcome_.totals, Clock::now() - started_);
  if (outcome_.failure) {
    display_.abandon();
  } else {
    display_.finish({.done = report.ages, .total = execution_->advance().total}, report.elapsed);
  }
  end_traced_run(std::exchange(trace_, {}), execution_->layout(), outcome_);
  leave_dump();
  execution_.reset();
  lease_.reset();
  if (outcome_.failure) {
    result_.set_exception(to_exception(*outcome_.failure));
  } else {
    result_.set_value(std::move(report));
  }
}

void ActiveRun::leave_dump() const {
  if (!dump_) {
    return;
  }
  if (const std::optional<Specimen> specimen = execution_->dumps()->choose(outcome_)) {
    const Node& node = execution_->layout().graph()[specimen->node];
    tell_user(write_dump(dump_->path, {dump_->run, outline_of(node), *specimen}));
  }
}

void ActiveRun::show_progress() {
  const Seconds elapsed = Clock::now() - started_;
  if (display_.is_due(elapsed)) {
    display_.show(execution_->advance(), elapsed);
  }
}

}  // namespace tagflow::detail
