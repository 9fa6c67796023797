#include "trace/analysis/bottleneck.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <map>
#include <ranges>
#include <set>
#include <utility>

#include "trace/spelling.hpp"

namespace tagflow::trace {
namespace {

using detail::spell_share;
using Kind = Bottleneck::Kind;
using Diagnosis = std::optional<Bottleneck>;

double fraction(Time part, Time whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<Time>(whole, 1));
}

struct HostCores {
  int workers = 0;
  std::set<int> usable{};
  int online = 0;
};

/// Each rule recognises one kind of bottleneck. The first that does decides.
class Rules {
 public:
  Rules(const TracedRun& run, const Load& load, const Path& path)
      : run_(run), load_(load), path_(path), use_(use_of_workers(load, run)) {
    for (const NodeLoad& node : load.nodes) {
      all_.kernel += node.kernel;
      all_.dispatch += node.dispatch;
      all_.preempted += node.preempted;
    }
    for (const detail::RankRecord& rank : run.setup.ranks) {
      HostCores& host = hosts_[rank.host];
      host.workers += rank.workers;
      host.usable.insert(rank.cores.begin(), rank.cores.end());
      host.online = rank.host_cores;
      workers_ += rank.workers;
    }
  }

  Diagnosis crowded_cores() const {
    for (const auto& [name, host] : hosts_) {
      if (std::cmp_greater(host.workers, host.usable.size()) && !host.usable.empty() &&
          fraction(all_.preempted, all_.kernel) > 0.25) {
        return Bottleneck{
            Kind::too_few_cores, std::nullopt,
            fmt::format("{} workers on {} are bound to {} of its {} cores, and kernels spend {} of "
                        "their time waiting for one.",
                        host.workers, name, host.usable.size(), host.online,
                        spell_share(fraction(all_.preempted, all_.kernel))),
            "Widen the binding (mpirun --bind-to none, or no taskset), or use fewer workers."};
      }
    }
    return std::nullopt;
  }

  Diagnosis slow_serial_node() const {
    const auto held = [this](NodeId node) {
      const NodeLoad& own = load_.nodes[node];
      const bool is_serial = run_.setup.nodes[node].kind == NodeKind::serial;
      return is_serial ? own.kernel + own.waited : 0;
    };
    const NodeId node = node_with_most(held);
    if (share_of(held(node), run_) < 0.6) {
      return std::nullopt;
    }
    const NodeLoad& own = load_.nodes[node];
    const bool waits = fraction(own.blocked + own.waited, held(node)) > 0.5;
    const std::string finding =
        fmt::format("{} takes one item at a time and is busy for {} of the run{}.", quoted(node),
                    spell_share(share_of(held(node), run_)),
                    waits ? ", mostly blocked on I/O, a lock or a timer" : "");
    if (is_source(run_.setup.nodes[node])) {
      return Bottleneck{Kind::slow_source, node, "The source " + finding,
                        waits ? "Feed it faster, or let it give names and read in a farm."
                              : "Move its work, such as decoding, into a farm behind it."};
    }
    if (is_sink(run_.setup.nodes[node])) {
      return Bottleneck{Kind::slow_sink, node, "The sink " + finding,
                        waits ? "Write less, in larger pieces, or to a faster place."
                              : "Move its work, such as formatting, into a farm before it."};
    }
    return Bottleneck{
        Kind::slow_stage, node, "The stage " + finding,
        "Put it in a farm if it keeps no state, or else split it into several stages."};
  }

  Diagnosis small_window() const {
    std::vector<Time> waited(run_.setup.nodes.size());
    std::map<Shortage, Time> causes;
    for (const CreditWait& wait : run_.credit_waits) {
      if (wait.shortage == Shortage::bytes || wait.shortage == Shortage::ages) {
        waited[wait.head] += wait.end - wait.start;
        causes[wait.shortage] += wait.end - wait.start;
      }
    }
    const NodeId head = node_with_most([&waited](NodeId node) { return waited[node]; });
    const bool is_bytes = causes[Shortage::bytes] > causes[Shortage::ages];
    if (use_ > 0.75 || share_of(waited[head], run_) < 0.4 || run_.setup.planned ||
        (!is_bytes && run_.setup.window == 0)) {
      return std::nullopt;
    }
    return Bottleneck{
        Kind::small_window, head,
        fmt::format("The window of {} is too small: {} waits for credit for {} of the run, while "
                    "the workers are idle for {}.",
                    is_bytes ? detail::spell_bytes(run_.setup.window_bytes) + " a rank"
                             : std::to_string(run_.setup.window),
                    quoted(head), spell_share(share_of(waited[head], run_)), spell_share(1 - use_)),
        is_bytes ? "Raise Options::window_bytes, or make the items smaller."
                 : "Raise --window or TAGFLOW_WINDOW, or leave it unset."};
  }

  Diagnosis blocked_kernel() const {
    const auto blocked = [this](NodeId node) {
      return run_.setup.nodes[node].kind == NodeKind::serial ? 0 : load_.nodes[node].blocked;
    };
    const NodeId node = node_with_most(blocked);
    const double share = share_of(blocked(node), run_) / workers_;
    if (share < 0.3) {
      return std::nullopt;
    }
    return Bottleneck{
        Kind::blocked_kernel, node,
        fmt::format("{} is blocked on I/O, a lock or a timer, and so holds the workers for {} of "
                    "their time without using a core.",
                    quoted(node), spell_share(share)),
        "Wait through Firing::hand_off or Firing::sleep_for, which frees the worker."};
  }

  Diagnosis fat_token() const {
    constexpr std::uint64_t fat_bytes = 32 << 10;
    std::vector<LinkLoad> sent(run_.setup.nodes.size());
    Time under_way = 0;
    Time covered_until = 0;
    for (const Transfer& transfer : run_.transfers) {
      if (transfer.bytes < fat_bytes * std::max<std::size_t>(transfer.makers.size(), 1)) {
        continue;
      }
      sent[transfer.node].transfers += std::max<std::size_t>(transfer.makers.size(), 1);
      sent[transfer.node].bytes += transfer.bytes;
      const Time end = transfer.arrived + transfer.unpacking;
      under_way += std::max<Time>(end - std::max(transfer.left, covered_until), 0);
      covered_until = std::max(covered_until, end);
    }
    if (share_of(all_.kernel, run_) / workers_ > 0.6 || share_of(under_way, run_) < 0.4) {
      return std::nullopt;
    }
    const NodeId node = node_with_most([&sent](NodeId sender) { return sent[sender].bytes; });
    return Bottleneck{
        Kind::fat_token, node,
        fmt::format("The tokens of {} are fat, {} each, and are on their way between ranks for {} "
                    "of the run.",
                    quoted(node), detail::spell_bytes(sent[node].bytes / sent[node].transfers),
                    spell_share(share_of(under_way, run_))),
        "Make them where they are used, send less, or use fewer ranks with more workers."};
  }

  Diagnosis fine_grain() const {
    if (all_.dispatch <= all_.kernel || path_.split.compute > total(path_.split) / 2) {
      return std::nullopt;
    }
    const NodeId node = node_with_most([this](NodeId one) { return load_.nodes[one].dispatch; });
    return Bottleneck{
        Kind::fine_grain, node,
        fmt::format("The interpreter takes more time than the kernels, most of all for {}.",
                    quoted(node)),
        "Give each item more work, and leave batches and fusion on."};
  }

  Diagnosis busy_workers() const {
    if (use_ < 0.75) {
      return std::nullopt;
    }
    const NodeId node = node_with_most([this](NodeId one) { return load_.nodes[one].kernel; });
    const std::string work =
        fmt::format("{} busy for {} of the run, and {} takes {} of that",
                    workers_ == 1 ? "worker is" : "workers are", spell_share(use_), quoted(node),
                    spell_share(fraction(load_.nodes[node].kernel, all_.kernel + all_.dispatch)));
    for (const auto& [name, host] : hosts_) {
      if (host.usable.size() == 1 && host.online > 1) {
        return Bottleneck{Kind::too_few_cores, node,
                          fmt::format("The job is bound to 1 of the {} cores of {}; its {}.",
                                      host.online, name, work),
                          "Widen the binding: mpirun --bind-to none, or no taskset."};
      }
    }
    return Bottleneck{Kind::busy_workers, node, fmt::format("The {}.", work),
                      "Make that kernel faster, or add workers or ranks; `tagflow predict` says "
                      "what each would gain."};
  }

  Bottleneck little_parallelism() const {
    const std::vector<Time> times = compute_by_node(run_, path_);
    const NodeId node = node_with_most([&times](NodeId one) { return times[one]; });
    const Time whole = total(path_.split);
    if (times[node] < path_.split.network) {
      return Bottleneck{
          Kind::little_parallelism, std::nullopt,
          fmt::format("The workers are idle for {} of the run, and {} of the critical path is "
                      "spent waiting for messages.",
                      spell_share(1 - use_), spell_share(fraction(path_.split.network, whole))),
          "Use fewer ranks with more workers, or give each item more work."};
    }
    return Bottleneck{
        Kind::little_parallelism, node,
        fmt::format("The workers are idle for {} of the run, since too little can be done at once, "
                    "and {} is {} of the critical path.",
                    spell_share(1 - use_), quoted(node), spell_share(fraction(times[node], whole))),
        "Split that work into parts, with scm or a farm, or make it faster."};
  }

 private:
  template <class Measure>
  NodeId node_with_most(Measure measure) const {
    return std::ranges::max(std::views::iota(NodeId{0}, static_cast<NodeId>(load_.nodes.size())),
                            {}, measure);
  }

  std::string quoted(NodeId node) const { return '"' + run_.setup.nodes[node].name + '"'; }

  const TracedRun& run_;
  const Load& load_;
  const Path& path_;
  double use_;
  int workers_ = 0;
  NodeLoad all_;
  std::map<std::string, HostCores> hosts_;
};

}  // namespace

std::string_view name_of(Bottleneck::Kind kind) {
  constexpr std::array names{"none",       "too_few_cores",  "slow_source",       "slow_stage",
                             "slow_sink",  "blocked_kernel", "small_window",      "fat_token",
                             "fine_grain", "busy_workers",   "little_parallelism"};
  return names.at(static_cast<std::size_t>(kind));
}

Bottleneck find_bottleneck(const TracedRun& run, const Load& load, const Path& critical_path) {
  if (std::ranges::none_of(run.firings, has_tag)) {
    return {.finding = "No item has been worked on."};
  }
  const Rules rules(run, load, critical_path);
  for (const auto rule :
       {&Rules::crowded_cores, &Rules::slow_serial_node, &Rules::small_window,
        &Rules::blocked_kernel, &Rules::fat_token, &Rules::fine_grain, &Rules::busy_workers}) {
    if (Diagnosis diagnosis = (rules.*rule)()) {
      return *std::move(diagnosis);
    }
  }
  return rules.little_parallelism();
}

}  // namespace tagflow::trace
