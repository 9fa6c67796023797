#include "trace/analysis/bottleneck.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <initializer_list>
#include <utility>

#include "text/spelling.hpp"
#include "trace/analysis/device_verdict.hpp"
#include "trace/analysis/evidence.hpp"
#include "trace/analysis/live_verdict.hpp"

namespace tagflow::trace {
namespace {

using detail::spell_share;
using Kind = Bottleneck::Kind;
using Diagnosis = std::optional<Bottleneck>;

constexpr const char* widen_binding = "Widen the binding: mpirun --bind-to none, or no taskset.";

double fraction(Time part, Time whole) {
  return static_cast<double>(part) / static_cast<double>(std::max<Time>(whole, 1));
}

// Each rule recognises one kind of bottleneck. docs/tracing.md lists their thresholds.

Diagnosis crowded_cores(const Evidence& evidence) {
  const double preempted = fraction(evidence.all.preempted, evidence.all.kernel);
  for (const auto& [name, host] : evidence.hosts) {
    if (preempted > 0.25 && std::cmp_greater(host.workers, host.usable.size())) {
      const bool is_bound = std::cmp_less(host.usable.size(), host.online);
      const std::string cores =
          is_bound ? fmt::format("are bound to {} of its {} cores", host.usable.size(), host.online)
                   : fmt::format("share its {} cores", host.online);
      return Bottleneck{
          Kind::too_few_cores, std::nullopt,
          fmt::format("{} workers on {} {}, and kernels spend {} of their time waiting for one.",
                      host.workers, name, cores, spell_share(preempted)),
          is_bound ? widen_binding : "Start no more ranks and workers than there are cores."};
    }
  }
  return std::nullopt;
}

Diagnosis slow_opening(const Evidence& evidence) {
  const auto opening = [&evidence](NodeId node) { return evidence.load.nodes[node].opening; };
  const NodeId node = node_with_most(evidence.run, opening);
  const double share = share_of(opening(node), evidence.run);
  if (share < 0.5) {
    return std::nullopt;
  }
  return Bottleneck{Kind::slow_opening, node,
                    fmt::format("{} takes {} of the run to open and finish.",
                                quoted_name(evidence.run, node), spell_share(share)),
                    "Make that faster, or give one run more items."};
}

Diagnosis slow_serial_node(const Evidence& evidence) {
  const TracedRun& run = evidence.run;
  const auto held = [&evidence](NodeId node) { return serial_time(evidence, node); };
  const NodeId node = node_with_most(run, held);
  if (share_of(held(node), run) < 0.6) {
    return std::nullopt;
  }
  const NodeLoad& load = evidence.load.nodes[node];
  const bool waits = fraction(load.blocked + load.waited, held(node)) > 0.5;
  const std::string finding =
      fmt::format("{} takes one item at a time and is busy for {} of the run{}.",
                  quoted_name(run, node), spell_share(share_of(held(node), run)),
                  waits ? ", mostly blocked on I/O, a lock or a timer" : "");
  if (is_source(run.setup.nodes[node])) {
    return Bottleneck{Kind::slow_source, node, "The source " + finding,
                      waits ? "Feed it faster, or let it give names and read in a farm."
                            : "Move its work, such as decoding, into a farm behind it."};
  }
  if (is_sink(run.setup.nodes[node])) {
    return Bottleneck{Kind::slow_sink, node, "The sink " + finding,
                      waits ? "Write less, in larger pieces, or to a faster place."
                            : "Move its work, such as formatting, into a farm before it."};
  }
  return Bottleneck{Kind::slow_stage, node, "The stage " + finding,
                    "Put it in a farm if it keeps no state, or else split it into several stages."};
}

Diagnosis small_window(const Evidence& evidence) {
  const TracedRun& run = evidence.run;
  std::vector<Time> waited(run.setup.nodes.size());
  std::map<Shortage, Time> causes;
  for (const CreditWait& wait : run.credit_waits) {
    if (wait.shortage == Shortage::bytes || wait.shortage == Shortage::ages) {
      waited[wait.head] += wait.end - wait.start;
      causes[wait.shortage] += wait.end - wait.start;
    }
  }
  const NodeId head = node_with_most(run, [&waited](NodeId node) { return waited[node]; });
  const bool is_bytes = causes[Shortage::bytes] > causes[Shortage::ages];
  const bool can_be_raised = !run.setup.planned && (is_bytes || run.setup.window > 0);
  if (!can_be_raised || evidence.use > 0.75 || share_of(waited[head], run) < 0.4) {
    return std::nullopt;
  }
  const std::string window = is_bytes ? detail::spell_bytes(run.setup.window_bytes) + " a rank"
                                      : std::to_string(run.setup.window);
  return Bottleneck{
      Kind::small_window, head,
      fmt::format("The window of {} is too small: {} waits for credit for {} of the run, while the "
                  "workers are idle for {}.",
                  window, quoted_name(run, head), spell_share(share_of(waited[head], run)),
                  spell_share(1 - evidence.use)),
      is_bytes ? "Raise Options::window_bytes, or make the items smaller."
               : "Raise --window or TAGFLOW_WINDOW, or leave it unset."};
}

Diagnosis blocked_kernel(const Evidence& evidence) {
  const TracedRun& run = evidence.run;
  const auto blocked = [&](NodeId node) {
    return fires_in_order(run.setup.nodes[node]) ? 0 : evidence.load.nodes[node].blocked;
  };
  const NodeId node = node_with_most(run, blocked);
  const double share = share_of(blocked(node), run) / evidence.workers;
  if (share < 0.3) {
    return std::nullopt;
  }
  return Bottleneck{
      Kind::blocked_kernel, node,
      fmt::format("{} is blocked on I/O, a lock or a timer, and so holds the workers for {} of "
                  "their time without using a core.",
                  quoted_name(run, node), spell_share(share)),
      "Wait through Firing::hand_off or Firing::sleep_for, which frees the worker."};
}

Diagnosis fat_token(const Evidence& evidence) {
  constexpr std::uint64_t fat_bytes = 32 << 10;
  const TracedRun& run = evidence.run;
  std::vector<std::uint64_t> bytes(run.setup.nodes.size());
  std::vector<std::uint64_t> tokens(run.setup.nodes.size());
  Time under_way = 0;
  Time covered_until = 0;
  for (const Transfer& transfer : run.transfers) {
    const std::size_t count = std::max<std::size_t>(transfer.makers.size(), 1);
    if (transfer.bytes / count >= fat_bytes) {
      bytes[transfer.node] += transfer.bytes;
      tokens[transfer.node] += count;
      const Time end = transfer.arrived + transfer.unpacking;
      under_way += std::max<Time>(end - std::max(transfer.left, covered_until), 0);
      covered_until = std::max(covered_until, end);
    }
  }
  const NodeId node = node_with_most(run, [&bytes](NodeId sender) { return bytes[sender]; });
  if (tokens[node] == 0 || share_of(under_way, run) < 0.4 ||
      share_of(evidence.all.kernel, run) / evidence.workers > 0.6) {
    return std::nullopt;
  }
  return Bottleneck{
      Kind::fat_token, node,
      fmt::format("The tokens of {} are fat, {} each, and are on their way between ranks for {} of "
                  "the run.",
                  quoted_name(run, node), detail::spell_bytes(bytes[node] / tokens[node]),
                  spell_share(share_of(under_way, run))),
      "Make them where they are used, send less, or use fewer ranks with more workers."};
}

Diagnosis fine_grain(const Evidence& evidence) {
  const TimeSplit& path = evidence.path.split;
  // So short a firing is mostly the time that it takes to record one.
  const bool is_tiny = evidence.all.kernel < 200 * std::ssize(evidence.run.firings);
  const bool is_outweighed =
      evidence.all.dispatch > evidence.all.kernel && path.compute < total(path) / 2;
  if (!(is_tiny || is_outweighed) || path.network > path.queue + path.compute) {
    return std::nullopt;
  }
  const auto dispatch = [&evidence](NodeId node) { return evidence.load.nodes[node].dispatch; };
  const NodeId node = node_with_most(evidence.run, dispatch);
  return Bottleneck{Kind::fine_grain, node,
                    fmt::format("The kernels do so little that the interpreter and the trace take "
                                "most of the time, above all for {}.",
                                quoted_name(evidence.run, node)),
                    "Give each item more work, and leave batches and fusion on."};
}

Diagnosis busy_workers(const Evidence& evidence) {
  if (evidence.use < 0.75) {
    return std::nullopt;
  }
  const auto kernel = [&evidence](NodeId node) { return evidence.load.nodes[node].kernel; };
  const NodeId node = node_with_most(evidence.run, kernel);
  const std::string work =
      fmt::format("{} busy for {} of the run, and {} takes {} of that",
                  evidence.workers == 1 ? "worker is" : "workers are", spell_share(evidence.use),
                  quoted_name(evidence.run, node),
                  spell_share(fraction(kernel(node), evidence.all.kernel + evidence.all.dispatch)));
  for (const auto& [name, host] : evidence.hosts) {
    if (host.usable.size() <= host.ranks && std::cmp_less(host.usable.size(), host.online)) {
      return Bottleneck{Kind::too_few_cores, node,
                        fmt::format("The job is bound to {} of the {} cores of {}; its {}.",
                                    host.usable.size(), host.online, name, work),
                        widen_binding};
    }
  }
  const bool is_predictable = !has_deadlines(evidence.run) && evidence.run.devices.empty();
  return Bottleneck{
      Kind::busy_workers, node, fmt::format("The {}.", work),
      fmt::format("Make that kernel faster, or add workers or ranks{}.",
                  is_predictable ? "; tagflow predict says what each would gain" : "")};
}

Bottleneck little_parallelism(const Evidence& evidence) {
  const std::vector<Time> times = compute_by_node(evidence.run, evidence.path);
  const NodeId node = node_with_most(evidence.run, [&times](NodeId one) { return times[one]; });
  const TimeSplit& path = evidence.path.split;
  const auto finding = [&](Time time, const std::string& spent) {
    return fmt::format("The workers are idle for {} of the run, and {} of the critical path is {}.",
                       spell_share(1 - evidence.use), spell_share(fraction(time, total(path))),
                       spent);
  };
  if (times[node] < path.network) {
    return {Kind::little_parallelism, std::nullopt, finding(path.network, "waiting for messages"),
            "Use fewer ranks with more workers, or give each item more work."};
  }
  const std::string name = quoted_name(evidence.run, node);
  if (evidence.run.setup.nodes[node].exclusive && !fires_in_order(evidence.run.setup.nodes[node])) {
    return {Kind::little_parallelism, node,
            finding(times[node], name + ", which a rank fires one at a time"),
            "Use per_worker in place of per_rank, or more ranks."};
  }
  if (evidence.load.nodes[node].waited > evidence.load.nodes[node].kernel) {
    return {Kind::little_parallelism, node, finding(times[node], name + ", which mostly waits"),
            "Make what it waits for faster, or let more items wait at once."};
  }
  return {Kind::little_parallelism, node,
          finding(times[node], name + ", with little to do beside it"),
          "Split that work into parts, with scm or a farm, or make it faster."};
}

Diagnosis first_that_holds(std::initializer_list<Diagnosis (*)(const Evidence&)> rules,
                           const Evidence& evidence) {
  for (const auto rule : rules) {
    if (Diagnosis diagnosis = rule(evidence)) {
      return diagnosis;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string_view name_of(Bottleneck::Kind kind) {
  constexpr std::array names{
      "none",          "too_few_cores",  "slow_opening",       "slow_source",
      "slow_stage",    "slow_sink",      "blocked_kernel",     "small_window",
      "fat_token",     "fine_grain",     "busy_workers",       "busy_device",
      "device_copies", "short_launches", "little_parallelism", "missed_deadlines",
      "keeps_up"};
  return names.at(static_cast<std::size_t>(kind));
}

Bottleneck find_bottleneck(const TracedRun& run, const Load& load, const Path& critical_path,
                           const Timing& timing) {
  if (std::ranges::none_of(run.firings, has_tag) || (run.ending && !run.ending->stalls.empty())) {
    return {};
  }
  const Evidence evidence = gather_evidence(run, load, critical_path);
  const Diagnosis overload =
      first_that_holds({crowded_cores, saturated_device, slow_serial_node, short_launches,
                        blocked_kernel, fat_token, busy_workers},
                       evidence);
  if (Diagnosis losses = judge_losses(run, timing, overload)) {
    return *std::move(losses);
  }
  if (timing.is_paced) {
    return judge_keeping_up(timing, evidence.use);
  }
  const Diagnosis diagnosis = first_that_holds(
      {crowded_cores, slow_opening, saturated_device, slow_serial_node, short_launches,
       small_window, blocked_kernel, fat_token, fine_grain, busy_workers, awaited_device},
      evidence);
  return diagnosis ? *diagnosis : little_parallelism(evidence);
}

}  // namespace tagflow::trace
