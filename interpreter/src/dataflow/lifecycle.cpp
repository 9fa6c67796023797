#include "dataflow/lifecycle.hpp"

namespace tagflow::detail {
namespace {

std::optional<std::chrono::duration<double>> own_period(const Node& node) {
  if (!node.live || node.live->period) {
    return std::nullopt;
  }
  const std::optional<std::chrono::duration<double>> period = node.kernel->period();
  check_timing({.deadline = node.live->deadline, .period = period});
  return period;
}

}  // namespace

Lifecycle::Lifecycle(const CallSetting& setting)
    : setting_(setting), opened_(setting.layout.graph().size()) {
  const Layout& layout = setting.layout;
  for (const NodeId node : layout.graph().ids()) {
    if (Kernel* kernel = layout.plan(node).kernel) {
      kernel->prepare({layout.cluster().threads, layout.ranks(), layout.hands()});
    }
  }
}

Prospect Lifecycle::open(NodeId serial, FiringHost& host, Effects& effects) {
  Prospect prospect;
  Invocation invocation(setting_, serial, {}, 0, host, effects);
  invocation.take_step(Step::open, [&](Kernel& kernel) {
    try {
      kernel.open(invocation);
      opened_[serial] = 1;
      prospect = {kernel.length(), own_period(setting_.layout.graph()[serial])};
    } catch (const CancelledError&) {
      // A source that was waiting for its input has done as it was asked.
      if (!is_source(setting_.layout.graph()[serial]) || !setting_.stops.is_cancelled()) {
        throw;
      }
      setting_.ledger.note_cancellation();
    }
  });
  if (setting_.layout.has_live_streams() && is_serial(setting_.layout.plan(serial))) {
    effects.letters.push_back({coordinator_rank, Opened{}});
  }
  return prospect;
}

void Lifecycle::finish(NodeId serial, Age ages, FiringHost& host, Effects& effects) {
  if (opened_[serial] == 0) {
    return;
  }
  // The Stop may still be on its way, and the kernel must not take its stream for a whole one.
  const StreamId stream = setting_.layout.links(serial).output_stream;
  if (setting_.stops.discards_any(stream)) {
    setting_.stops.request_stop(stream);
  }
  Invocation invocation(setting_, serial, {.age = ages}, 0, host, effects);
  invocation.take_step(Step::finish, [&invocation](Kernel& kernel) { kernel.finish(invocation); });
}

}  // namespace tagflow::detail
