#include "trace/reading/read_run.hpp"

#include <tagflow/graph/error.hpp>

#include <algorithm>

#include "trace/model/stand_in_graph.hpp"
#include "trace/reading/causality.hpp"
#include "trace/reading/event_cursor.hpp"
#include "trace/reading/events.hpp"

namespace tagflow::trace {
namespace {

using detail::from_json_text;

bool is_rank_of(const TracedRun& run, Rank rank) {
  return rank >= 0 && rank < std::ssize(run.setup.ranks);
}

void check_time_limits(const NodeRecord& node) {
  const bool is_head = node.kind == NodeKind::serial &&
                       (node.inputs.empty() || node.numbering != detail::Numbering::kept);
  expect(!is_live(node) || (is_head && checked_time(static_cast<std::uint64_t>(node.deadline)) > 0),
         "a node has an impossible deadline");
  expect(!is_race(node) || (node.kind == NodeKind::choice && node.budget > 0),
         "a node has an impossible budget");
}

void read_setup(std::string_view text, TracedRun& run) {
  constexpr int most_workers = 4096;
  run.setup = from_json_text<detail::RunRecord>(text);
  checked_time(static_cast<std::uint64_t>(run.setup.start));
  expect(!run.setup.ranks.empty() && run.setup.batch > 0, "a run has no ranks, or no batches");
  for (const detail::RankRecord& rank : run.setup.ranks) {
    expect(0 < rank.workers && rank.workers <= most_workers && rank.workers < rank.lanes &&
               rank.lanes <= 2 * most_workers,
           "a rank has an impossible number of threads");
    run.statuses.push_back({.rank = static_cast<Rank>(run.statuses.size())});
  }
  for (const NodeRecord& node : run.setup.nodes) {
    expect(node.rank == detail::any_rank || is_rank_of(run, node.rank),
           "a node is on a rank that the run lacks");
    check_time_limits(node);
  }
  run.structure = validate(rebuild_graph(run.setup));
}

void read_status(std::string_view text, TracedRun& run) {
  const auto status = from_json_text<detail::StatusRecord>(text);
  expect(is_rank_of(run, status.rank), "it has the status of a rank that the run lacks");
  run.statuses[static_cast<std::size_t>(status.rank)] = status;
}

void read_ending(std::string_view text, TracedRun& run) {
  const std::vector<NodeRecord>& nodes = run.setup.nodes;
  const detail::EndRecord& ending = run.ending.emplace(from_json_text<detail::EndRecord>(text));
  checked_time(static_cast<std::uint64_t>(ending.end));
  const auto is_for_all_ranks = [&run](const std::vector<std::uint64_t>& counts) {
    return counts.size() == run.setup.ranks.size();
  };
  expect(
      ending.counts.size() == nodes.size() && std::ranges::all_of(ending.counts, is_for_all_ranks),
      "its report is for another graph");
  for (const detail::StallRecord& stall : ending.stalls) {
    expect(stall.node < nodes.size() && stall.input >= detail::lacks_credit &&
               stall.input < std::ssize(nodes[stall.node].inputs),
           "a stall is at an input that the graph lacks");
  }
}

}  // namespace

TracedRun read_run(const TraceBlocks& file, std::size_t number) {
  const RunBlocks& blocks = file.run(number);
  TracedRun run{.number = number, .runs = file.runs()};
  try {
    read_setup(blocks.setup, run);
    for (const std::string_view status : blocks.statuses) {
      read_status(status, run);
    }
    if (blocks.ending) {
      read_ending(*blocks.ending, run);
    }
    read_events(blocks, run);
    put_in_order(run);
  } catch (const std::runtime_error& error) {
    file.refuse_as_damaged(error.what());
  }
  return run;
}

std::optional<double> read_process_seconds(const TraceBlocks& file) {
  const std::optional<std::string_view>& exit = file.exit();
  try {
    return exit ? std::optional(from_json_text<detail::ExitRecord>(*exit).process_seconds)
                : std::nullopt;
  } catch (const std::runtime_error& error) {
    file.refuse_as_damaged(error.what());
  }
}

}  // namespace tagflow::trace
