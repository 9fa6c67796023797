#include "predict/script.hpp"

#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <optional>
#include <ranges>
#include <tuple>

#include "trace/reports/reports.hpp"

namespace tagflow::predict {
namespace {

using trace::Call;
using trace::CallOutcome;
using trace::no_firing;
using trace::NodeKind;
using trace::NoteKind;

/// Each step is one to one, and spreads every bit over all.
std::uint64_t hash_on(std::uint64_t hash, std::uint64_t number) {
  hash ^= number;
  for (const std::uint64_t factor : {0xbf58476d1ce4e5b9, 0x94d049bb133111eb}) {
    hash = (hash + 1) * factor;
    hash ^= hash >> 31;
  }
  return hash;
}

void refuse_unless_replayable(const TracedRun& run) {
  if (has_deadlines(run)) {
    throw Error(
        fmt::format("run {} has a live source or a deadline, whose work depends on the clock and "
                    "cannot be replayed",
                    run.number));
  }
  if (!run.ending || !run.ending->error.empty()) {
    throw Error(
        fmt::format("only the work of a whole run can be replayed, and run {} is listed as {}",
                    run.number, state_of(run)));
  }
  if (run.ending->resumed) {
    throw Error(fmt::format("run {} was resumed from a checkpoint; trace one from its beginning",
                            run.number));
  }
  if (!run.structure.systems.empty()) {
    throw Error(
        fmt::format("run {} has kernels on fields, whose work cannot be replayed", run.number));
  }
  if (const std::uint64_t lost = lost_events(run); lost > 0) {
    throw Error(fmt::format("run {} has lost {} events; trace a shorter one, or to a faster disk",
                            run.number, lost));
  }
}

/// The output of `maker` whose tokens get to `outlet`, past any nodes that only steer.
std::uint32_t output_that_feeds(const TracedRun& run, detail::Outlet outlet, NodeId maker) {
  std::vector<detail::Outlet> unexplored{outlet};
  while (!unexplored.empty()) {
    const detail::Outlet next = unexplored.back();
    unexplored.pop_back();
    if (next.node == maker) {
      return next.output;
    }
    if (run.setup.nodes[next.node].kind == NodeKind::merge) {
      for (const detail::InputRecord& input : run.setup.nodes[next.node].inputs) {
        unexplored.push_back(input.producer);
      }
    }
  }
  return 0;
}

/// None if the input is no token of its maker's, but a total or a mere cause.
std::optional<std::uint32_t> slot_of(const TracedRun& run, FiringId consumer, std::size_t input) {
  const Call& call = run.firings[consumer];
  const trace::NodeRecord& node = run.setup.nodes[call.node];
  const std::span<const trace::Token> inputs = inputs_of(run, consumer);
  const NodeId maker = run.firings[inputs[input].maker].node;
  if (run.setup.nodes[maker].outputs.empty()) {
    return std::nullopt;
  }
  const bool gathers_all = node.kind == NodeKind::gather && !node.folds;
  if (run.setup.nodes[maker].kind != NodeKind::scatter) {
    const bool has_one_output = run.setup.nodes[maker].outputs.size() == 1;
    if (has_one_output || node.inputs.empty()) {
      return 0;
    }
    return output_that_feeds(run, node.inputs[std::min(input, node.inputs.size() - 1)].producer,
                             maker);
  }
  const bool is_fed_by_scatter = !node.inputs.empty() && node.inputs.front().producer.node == maker;
  if ((node.folds && input == 0) || (gathers_all && !is_fed_by_scatter)) {
    return std::nullopt;
  }
  // No scatter has more parts than the run has tokens.
  return static_cast<std::uint32_t>(std::min(gathers_all ? input : call.index, run.inputs.size()));
}

/// The median, since a thread that wakes another may lose its core to it.
Time usual_dispatch(const TracedRun& run) {
  std::vector<std::uint32_t> times;
  for (const Call& call : run.firings) {
    if (call.dispatch > 0) {
      times.push_back(call.dispatch);
    }
  }
  const auto middle = times.begin() + (std::ssize(times) / 2);
  std::ranges::nth_element(times, middle);
  return times.empty() ? 0 : *middle;
}

}  // namespace

Script::Script(const TracedRun& run) : run_(run), instruction_overhead_(usual_dispatch(run)) {
  refuse_unless_replayable(run);
  index_tags();
  index_products();
}

// A path is hashed from the inside out, the way that contexts are linked.
void Script::index_tags() {
  Age first_age = UINT64_MAX;
  for (const Call& call : run_.firings) {
    first_age = has_tag(call) ? std::min(first_age, call.age) : first_age;
  }
  for (FiringId firing = 0; firing < run_.firings.size(); ++firing) {
    const Call* call = &run_.firings[firing];
    if (call->outcome == CallOutcome::opened || call->outcome == CallOutcome::finished) {
      steps_[{call->node, call->outcome}] = firing;
      continue;
    }
    std::uint64_t hash = hash_on(hash_on(0, call->node), call->age - first_age);
    for (std::uint32_t depth = 0; call->context != no_firing; call = &run_.firings[call->context]) {
      hash = hash_on(hash, call->index);
      if (++depth > deepest_context) {
        throw Error(fmt::format("the run's contexts nest over {} deep, too deep for a replay",
                                deepest_context));
      }
    }
    by_tag_.emplace_back(hash, firing);
  }
  std::ranges::sort(by_tag_, [this](const auto& left, const auto& right) {
    return left.first != right.first ? left.first < right.first
                                     : std::pair(run_.firings[left.second].end, left.second) <
                                           std::pair(run_.firings[right.second].end, right.second);
  });
}

void Script::index_products() {
  for (FiringId firing = 0; firing < run_.firings.size(); ++firing) {
    const std::span<const trace::Token> inputs = inputs_of(run_, firing);
    for (std::size_t input = 0; input < inputs.size(); ++input) {
      const FiringId maker = inputs[input].maker;
      if (const auto slot = maker != no_firing ? slot_of(run_, firing, input) : std::nullopt) {
        products_.push_back({maker, *slot, inputs[input]});
      }
    }
  }
  std::ranges::sort(products_, {}, [](const Product& product) {
    return std::tuple(product.maker, product.slot, product.token.content);
  });
}

FiringId Script::find(NodeId node, const Tag& tag, std::size_t repeat) const {
  std::uint64_t hash = hash_on(hash_on(0, node), tag.age);
  for (const Index& index : tag.path | std::views::reverse) {
    hash = hash_on(hash, static_cast<std::uint64_t>(index.coordinates().front()));
  }
  const auto found =
      std::ranges::equal_range(by_tag_, hash, {}, &std::pair<std::uint64_t, FiringId>::first);
  return repeat < found.size() ? found[static_cast<std::ptrdiff_t>(repeat)].second : no_firing;
}

FiringId Script::find(NodeId node, CallOutcome step) const {
  const auto found = steps_.find({node, step});
  return found != steps_.end() ? found->second : no_firing;
}

Script::Effort Script::effort_of(FiringId firing) const {
  if (firing == no_firing) {
    return {};
  }
  const Call& call = run_.firings[firing];
  const trace::NodeRecord& node = run_.setup.nodes[call.node];
  const Time wait = noted_time(run_, firing, NoteKind::wait);
  const Time blocked = noted_time(run_, firing, NoteKind::blocked);
  const Time preempted = noted_time(run_, firing, NoteKind::preempted);
  const Time work = std::max<Time>(call.end - call.start - wait - blocked - preempted, 0);
  const bool gets_standby = trace::is_source(node) || trace::is_sink(node) || node.lazy;
  return gets_standby ? Effort{work, 0, wait + blocked} : Effort{work, blocked, wait};
}

std::span<const Script::Product> Script::products_of(FiringId firing) const {
  const auto products = std::ranges::equal_range(products_, firing, {}, &Product::maker);
  return {products.begin(), products.end()};
}

}  // namespace tagflow::predict
