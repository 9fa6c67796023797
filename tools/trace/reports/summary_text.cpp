#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <numeric>

#include "trace/reports/reports.hpp"

namespace tagflow::trace {
namespace {

std::string heading_text(const TracedRun& run) {
  std::string text =
      fmt::format("Run {} of {}: {}, {}{}\n", run.number, printable(run.setup.program),
                  state_of(run), spell_time(run.end - run.start),
                  run.runs > 1 ? fmt::format(" (--run picks one of 0 to {})", run.runs - 1) : "");
  if (!run.ending) {
    text += "The trace stops before the run's end: it was killed, or is still going on.\n";
  } else if (!run.ending->error.empty()) {
    text += printable(run.ending->error) + '\n';
  }
  if (const std::uint64_t lost = lost_events(run); lost > 0) {
    text += fmt::format("{} events could not be kept, and are missing from these figures.\n", lost);
  }
  return text;
}

std::string nodes_text(const TracedRun& run, const Load& load) {
  TableRows rows{{"node", "count", "kernel", "each", "dispatch", "each", "CPU", "waits", "skips"}};
  for (NodeId id = 0; id < load.nodes.size(); ++id) {
    const NodeLoad& node = load.nodes[id];
    if (!only_steers(run.setup.nodes[id])) {
      rows.push_back({run.setup.nodes[id].name, std::to_string(node.count), spell_time(node.kernel),
                      spell_each(node.kernel, node.count), spell_time(node.dispatch),
                      spell_each(node.dispatch, node.count), spell_time(processor_time(node)),
                      node.waited > 0 ? spell_time(node.waited) : "-",
                      node.skips > 0 ? std::to_string(node.skips) : "-"});
    }
  }
  return "\nNodes\n" + spell_table(rows);
}

std::string ranks_text(const TracedRun& run, const Load& load) {
  TableRows rows{{"rank", "host", "cores", "peak memory", "use", "of each worker"}};
  for (std::size_t rank = 0; rank < load.busy.size(); ++rank) {
    const detail::RankRecord& record = run.setup.ranks[rank];
    std::string workers;
    for (int thread = 0; const Time busy : load.busy[rank]) {
      workers += thread == record.workers ? " standby" : "";
      // A module's caller comes after all the standby threads that there could be.
      if (thread++ < record.workers || busy != Time()) {
        workers += fmt::format(" {}", spell_share(share_of(busy, run)));
      }
    }
    rows.push_back({std::to_string(rank), record.host,
                    fmt::format("{} of {}", record.cores.size(), record.host_cores),
                    spell_bytes(run.statuses[rank].peak_memory_bytes),
                    spell_share(use_of_rank(load, run, static_cast<Rank>(rank))),
                    workers.substr(1)});
  }
  return "\nRanks\n" + spell_table(rows, rows.front().size());
}

std::string links_text(const Load& load) {
  TableRows rows{{"from", "to", "bytes", "transfers", "loans"}};
  for (const LinkLoad& link : load.links) {
    rows.push_back({std::to_string(link.from), std::to_string(link.to), spell_bytes(link.bytes),
                    std::to_string(link.transfers), std::to_string(link.loans)});
  }
  return load.links.empty() ? "" : "\nBetween ranks\n" + spell_table(rows, 2);
}

std::string latency_text(const Summary& summary) {
  if (summary.passages.empty()) {
    return "";
  }
  const auto length = [](const Passage& passage) { return passage.end - passage.start; };
  return fmt::format("\nLatency of {} ages\n  p50 {}, p99 {}, max {} at age {}\n",
                     summary.passages.size(), spell_time(summary.latency.p50),
                     spell_time(summary.latency.p99), spell_time(summary.latency.max),
                     std::ranges::max(summary.passages, {}, length).age);
}

std::string critical_path_text(const TracedRun& run, const Path& path) {
  const std::vector<Time> times = compute_by_node(run, path);
  std::vector<NodeId> nodes(times.size());
  std::iota(nodes.begin(), nodes.end(), NodeId{0});
  std::ranges::sort(nodes, std::greater(), [&times](NodeId node) { return times[node]; });
  TableRows rows;
  for (const NodeId node : nodes) {
    if (share_of(times[node], run) >= 0.005) {
      rows.push_back({run.setup.nodes[node].name, spell_time(times[node]),
                      spell_share(seconds(times[node]) / seconds(total(path.split)))});
    }
  }
  return fmt::format("\nCritical path of {} firings\n  {}\n{}", path.steps.size(),
                     spell_split(path.split), spell_table(rows));
}

std::string slowest_text(const TracedRun& run, const std::vector<FiringId>& slowest) {
  TableRows rows{{"node", "tag", "label", "rank", "time"}};
  for (const FiringId firing : slowest) {
    const Call& call = run.firings[firing];
    rows.push_back({run.setup.nodes[call.node].name, spell_tag(run, firing),
                    std::string(label_of(run, firing)), std::to_string(rank_of(run, firing)),
                    spell_time(call.end - call.start)});
  }
  return slowest.empty() ? "" : "\nSlowest firings\n" + spell_table(rows, 3);
}

std::string recoveries_text(const TracedRun& run) {
  constexpr std::size_t most_shown = 10;
  std::size_t count = 0;
  std::string lines;
  for (const Note& note : run.notes) {
    if (note.kind == NoteKind::recovery && count++ < most_shown) {
      lines += fmt::format("  {}\n", printable(note.text));
    }
  }
  return count == 0 ? "" : fmt::format("\nFailures that were recovered from: {}\n{}", count, lines);
}

std::string bottleneck_text(const Bottleneck& bottleneck) {
  if (bottleneck.kind == Bottleneck::Kind::none) {
    return "";
  }
  if (bottleneck.kind == Bottleneck::Kind::keeps_up) {
    return fmt::format("\nIn time: {}\n", bottleneck.finding);
  }
  return fmt::format("\nBottleneck: {}\nTry: {}\n", printable(bottleneck.finding),
                     bottleneck.advice);
}

}  // namespace

std::string summary_text(const TracedRun& run, const Summary& summary) {
  const std::string path =
      summary.timing.is_paced ? "" : critical_path_text(run, summary.critical_path);
  return heading_text(run) + nodes_text(run, summary.load) + ranks_text(run, summary.load) +
         links_text(summary.load) + devices_text(run, summary.load) + latency_text(summary) + path +
         slowest_text(run, summary.slowest) + recoveries_text(run) +
         timing_text(run, summary.timing) + bottleneck_text(summary.bottleneck);
}

}  // namespace tagflow::trace
