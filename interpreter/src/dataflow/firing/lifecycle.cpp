#include "dataflow/firing/lifecycle.hpp"

#include <fmt/core.h>
#include <tagflow/graph/file_position.hpp>

#include <cstdio>
#include <iostream>
#include <stdexcept>

#include "storage/flat_parcel.hpp"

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

void restore(Kernel& kernel, const Buffer& bytes) {
  const Parcel parcel = unflatten(bytes);
  try {
    ParcelReader reader(parcel);
    kernel.restore(reader);
    reader.verify_end();
  } catch (const cereal::Exception& error) {
    throw std::runtime_error(
        fmt::format("the checkpoint has another kind of state for it ({})", error.what()));
  }
}

}  // namespace

void flush_what_was_printed() {
  std::cout.flush();
  std::fflush(stdout);
}

Lifecycle::Lifecycle(const CallSetting& setting)
    : setting_(setting), opened_(setting.layout.graph().size()), identities_(opened_.size()) {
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
      if (setting_.layout.roster() != nullptr) {
        resume(serial, kernel);
      }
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

void Lifecycle::resume(NodeId serial, Kernel& kernel) {
  const Layout& layout = setting_.layout;
  identities_[serial] = kernel.identity();
  const Snapshot* snapshot = layout.resumption().snapshot_of(keeper_of(layout.graph(), serial));
  if (snapshot == nullptr || !snapshot->kernels.contains(serial)) {
    // What cannot be saved should say so now, and not when there is work to lose.
    ParcelWriter unused;
    kernel.save(unused);
    return;
  }
  const KernelState& state = snapshot->kernels.at(serial);
  if (state.identity != identities_[serial]) {
    throw std::runtime_error("the checkpoint was made with other input; delete it to start afresh");
  }
  if (!state.bytes.empty()) {
    restore(kernel, state.bytes);
  }
}

std::optional<KernelState> Lifecycle::save(NodeId serial, Age age, FiringHost& host,
                                           Effects& effects) {
  if (opened_[serial] == 0) {
    return std::nullopt;
  }
  std::optional<KernelState> state;
  Invocation invocation(setting_, serial, {.age = age}, 0, host, effects);
  invocation.take_step(Step::save, [&](Kernel& kernel) {
    ParcelWriter writer;
    kernel.save(writer);
    Buffer bytes = flatten(writer.finish());
    if (is_sink(setting_.layout.graph()[serial]) && kernel.persistence() != Persistence::saved) {
      flush_what_was_printed();
    }
    // Rank 0 does this beside the stream, just before it writes the checkpoint.
    if (setting_.layout.rank() != coordinator_rank) {
      sync_marked_outputs();
    }
    state = {identities_[serial], std::move(bytes)};
  });
  return state;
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
  if (setting_.layout.cluster().may_be_requeued && setting_.stops.is_cancelled()) {
    setting_.ledger.note_cancellation();
  }
}

}  // namespace tagflow::detail
