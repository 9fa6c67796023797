#include "trace/analysis/load.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace tagflow::trace {
namespace {

Time& busy_time_of(const Thread& thread, Load& load) {
  std::vector<Time>& threads = load.busy[static_cast<std::size_t>(thread.rank)];
  const auto number = static_cast<std::size_t>(thread.number);
  threads.resize(std::max(threads.size(), number + 1));
  return threads[number];
}

void add_firings(const TracedRun& run, const Thread& thread, Load& load) {
  Time& busy = busy_time_of(thread, load);
  for (FiringId firing = thread.first; firing < thread.end; ++firing) {
    const Call& call = run.firings[firing];
    NodeLoad& node = load.nodes[call.node];
    node.count += count_of(run, call);
    node.counts[static_cast<std::size_t>(thread.rank)] += count_of(run, call);
    node.skips += is_skipped(call) ? 1U : 0U;
    node.kernel += call.end - call.start;
    if (call.outcome == CallOutcome::opened || call.outcome == CallOutcome::finished) {
      node.opening += call.end - call.start;
    }
    node.dispatch += call.dispatch;
    busy += call.end - call.start + call.dispatch;
  }
}

void add_note(const TracedRun& run, const Note& note, Load& load) {
  const Call& call = run.firings[note.firing];
  NodeLoad& node = load.nodes[call.node];
  const Time length = note.end - note.start;
  // A standby takes over from a live source that is blocked until its next item comes.
  const bool awaits_item =
      note.kind == NoteKind::blocked && is_live_source(run.setup.nodes[call.node]);
  if (note.kind == NoteKind::wait || awaits_item) {
    node.waited += length;
    node.kernel -= length;
    busy_time_of(run.threads[call.thread], load) -= length;
  } else if (note.kind == NoteKind::blocked) {
    node.blocked += length;
  } else if (note.kind == NoteKind::preempted) {
    node.preempted += length;
  }
}

std::vector<LinkLoad> measure_links(const TracedRun& run) {
  std::map<std::pair<Rank, Rank>, LinkLoad> by_ends;
  for (const Transfer& transfer : run.transfers) {
    LinkLoad& link = by_ends[{transfer.from, transfer.to}];
    link.from = transfer.from;
    link.to = transfer.to;
    ++link.transfers;
    link.loans += transfer.kind == TransferKind::loan ? 1 : 0;
    link.bytes += transfer.bytes;
  }
  std::vector<LinkLoad> links;
  links.reserve(by_ends.size());
  for (const auto& [ends, link] : by_ends) {
    links.push_back(link);
  }
  return links;
}

}  // namespace

Load measure_load(const TracedRun& run) {
  const NodeLoad idle{.counts = std::vector<std::uint64_t>(run.setup.ranks.size())};
  Load load{.nodes = std::vector(run.setup.nodes.size(), idle),
            .links = measure_links(run),
            .devices = measure_devices(run)};
  for (const detail::RankRecord& rank : run.setup.ranks) {
    load.busy.emplace_back(rank.workers);
  }
  for (const Thread& thread : run.threads) {
    add_firings(run, thread, load);
  }
  for (const Note& note : run.notes) {
    add_note(run, note, load);
  }
  return load;
}

double share_of(Time time, const TracedRun& run) {
  return static_cast<double>(time) / static_cast<double>(std::max<Time>(run.end - run.start, 1));
}

double use_of_rank(const Load& load, const TracedRun& run, Rank rank) {
  const std::vector<Time>& busy = load.busy[static_cast<std::size_t>(rank)];
  const int workers = run.setup.ranks[static_cast<std::size_t>(rank)].workers;
  // A standby works while the worker that it replaces is blocked, and so counts as busy too.
  return std::min(share_of(std::reduce(busy.begin(), busy.end()), run) / workers, 1.0);
}

double use_of_workers(const Load& load, const TracedRun& run) {
  double used = 0;
  int workers = 0;
  for (Rank rank = 0; const detail::RankRecord& record : run.setup.ranks) {
    used += use_of_rank(load, run, rank++) * record.workers;
    workers += record.workers;
  }
  return used / workers;
}

}  // namespace tagflow::trace
