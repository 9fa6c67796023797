#include <fmt/core.h>

#include <map>
#include <optional>

#include "trace/reports/reports.hpp"

namespace tagflow::trace {
namespace {

/// Null where a run lacks the node.
struct NodePair {
  std::string name;
  const NodeLoad* before = nullptr;
  const NodeLoad* after = nullptr;
};

std::vector<NodePair> pair_nodes(const Summarised& before, const Summarised& after) {
  std::vector<NodePair> pairs;
  std::map<std::string, std::size_t> places;
  const auto add = [&](const Summarised& side, const NodeLoad* NodePair::* slot) {
    for (NodeId node = 0; node < side.run.setup.nodes.size(); ++node) {
      const NodeRecord& record = side.run.setup.nodes[node];
      if (only_steers(record)) {
        continue;
      }
      const auto [place, is_new] = places.emplace(record.name, pairs.size());
      if (is_new) {
        pairs.push_back({record.name});
      }
      pairs[place->second].*slot = &side.summary.load.nodes[node];
    }
  };
  add(before, &NodePair::before);
  add(after, &NodePair::after);
  return pairs;
}

std::string spell_change(double before, double after) {
  return before > 0 ? fmt::format("{:+.0f}%", 100 * (after / before - 1)) : "-";
}

double kernel_each(const NodeLoad& node) {
  return node.count > 0 ? seconds(node.kernel) / static_cast<double>(node.count) : 0;
}

std::vector<std::string> node_row(const NodePair& pair) {
  const auto both = [&pair](const auto& spell) {
    return (pair.before != nullptr ? spell(*pair.before) : "none") + " -> " +
           (pair.after != nullptr ? spell(*pair.after) : "none");
  };
  const bool has_both = pair.before != nullptr && pair.after != nullptr;
  return {pair.name,
          both([](const NodeLoad& node) { return std::to_string(node.count); }),
          both([](const NodeLoad& node) { return spell_time(node.kernel); }),
          both([](const NodeLoad& node) { return spell_each(node.kernel, node.count); }),
          has_both ? spell_change(kernel_each(*pair.before), kernel_each(*pair.after)) : "-",
          both([](const NodeLoad& node) { return spell_time(node.dispatch); })};
}

std::uint64_t bytes_sent(const Summarised& side) {
  std::uint64_t bytes = 0;
  for (const LinkLoad& link : side.summary.load.links) {
    bytes += link.bytes;
  }
  return bytes;
}

TableRows run_rows(const Summarised& before, const Summarised& after) {
  TableRows rows{{"", "before", "after", "change"}};
  const auto add_time = [&rows](const char* name, Time first, Time second) {
    rows.push_back({name, spell_time(first), spell_time(second),
                    spell_change(seconds(first), seconds(second))});
  };
  const auto add_text = [&](const char* name, const auto& spell) {
    rows.push_back({name, spell(before), spell(after)});
  };
  add_text("state", [](const Summarised& side) { return std::string(state_of(side.run)); });
  add_text("ranks",
           [](const Summarised& side) { return std::to_string(side.run.setup.ranks.size()); });
  add_time("time", before.run.end - before.run.start, after.run.end - after.run.start);
  add_time("latency p50", before.summary.latency.p50, after.summary.latency.p50);
  add_time("latency p99", before.summary.latency.p99, after.summary.latency.p99);
  add_text("use of workers", [](const Summarised& side) {
    return spell_share(use_of_workers(side.summary.load, side.run));
  });
  add_text("between ranks", [](const Summarised& side) { return spell_bytes(bytes_sent(side)); });
  return rows;
}

Json node_side_json(const NodeLoad* node) {
  if (node == nullptr) {
    return nullptr;
  }
  return {{"count", node->count},
          {"kernel_seconds", seconds(node->kernel)},
          {"dispatch_seconds", seconds(node->dispatch)}};
}

}  // namespace

std::string comparison_text(const Summarised& before, const Summarised& after) {
  TableRows nodes{{"node", "count", "kernel", "each", "change", "dispatch"}};
  for (const NodePair& pair : pair_nodes(before, after)) {
    nodes.push_back(node_row(pair));
  }
  return fmt::format("Runs\n{}\nNodes\n{}\nBottleneck before: {}\nBottleneck after: {}\n",
                     spell_table(run_rows(before, after)), spell_table(nodes),
                     printable(before.summary.bottleneck.finding),
                     printable(after.summary.bottleneck.finding));
}

Json comparison_json(const Summarised& before, const Summarised& after) {
  Json nodes = Json::array();
  for (const NodePair& pair : pair_nodes(before, after)) {
    nodes.push_back({{"name", pair.name},
                     {"before", node_side_json(pair.before)},
                     {"after", node_side_json(pair.after)}});
  }
  return {{"nodes", nodes},
          {"before", summary_json(before.run, before.summary)},
          {"after", summary_json(after.run, after.summary)}};
}

}  // namespace tagflow::trace
