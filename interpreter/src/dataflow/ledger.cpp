#include "dataflow/ledger.hpp"

namespace tagflow::detail {
namespace {

constexpr std::size_t counts_a_cache_line = 8;

const char* aim_of(Step step) {
  if (step == Step::save) {
    return "to save its state";
  }
  return step == Step::open ? "to start" : "to finish";
}

}  // namespace

Ledger::Ledger(const Layout& layout, Stops& stops)
    : layout_(layout),
      stops_(stops),
      counts_a_thread_(layout.graph().size() + counts_a_cache_line),
      counts_(counts_a_thread_ * static_cast<std::size_t>(layout.cluster().threads)) {}

void Ledger::fail_step(NodeId node, Step step, Tag tag, const std::string& reason,
                       Effects& effects) {
  const Failure failure = describe(node, step, std::move(tag), reason);
  if (step == Step::open && is_source(layout_.graph()[node])) {
    // The run will not begin, and the coordinator may not even have the same streams.
    stops_.learn(failure);
  } else {
    report(failure, effects);
  }
}

void Ledger::fail_nested(NodeId node, Step step, Age age, const ErrorOrigin& origin,
                         Effects& effects) {
  Failure failure = describe(node, step, {.age = age}, origin.reason);
  failure.origin = origin;
  failure.message = spell_failure(origin);
  report(failure, effects);
}

void Ledger::fail_token(NodeId node, const Position& position, const std::string& reason,
                        Effects& effects) {
  Failure failure = describe(node, Step::fire, to_tag(position), reason);
  failure.stream = layout_.links(node).output_stream;
  report(failure, effects);
}

void Ledger::echo(NodeId head, Age age, Effects& effects) {
  report({.phase = Failure::Phase::running,
          .stream = layout_.links(head).output_stream,
          .age = age,
          .node = head,
          .is_echo = true},
         effects);
}

Failure Ledger::describe(NodeId node, Step step, Tag tag, const std::string& reason) const {
  const std::string& name = layout_.graph()[node].name;
  Failure failure{.phase = step == Step::open ? Failure::Phase::opening : Failure::Phase::finishing,
                  .stream = layout_.links(node).input_stream,
                  .age = tag.age,
                  .node = node,
                  .origin = {.node = name, .rank = layout_.rank(), .reason = reason}};
  if (step == Step::fire) {
    failure.phase = Failure::Phase::running;
    failure.origin.tag = std::move(tag);
    failure.message = spell_failure(failure.origin);
  } else {
    failure.message = spell_failure(failure.origin, aim_of(step));
  }
  return failure;
}

void Ledger::report(const Failure& failure, Effects& effects) {
  if (stops_.learn(failure)) {
    effects.letters.push_back({coordinator_rank, StopRequest{{failure}}});
  }
}

Tally Ledger::tally() const {
  Tally tally{.totals = {.ages = ages_, .cancelled = cancelled_, .recovered = recovered_},
              .failures = stops_.first_failures()};
  for (const NodeId node : layout_.graph().ids()) {
    std::uint64_t count = 0;
    for (std::size_t slot = node; slot < counts_.size(); slot += counts_a_thread_) {
      count += counts_[slot].load(std::memory_order_relaxed);
    }
    if (count > 0) {
      tally.totals.instructions.push_back({.node = node, .rank = layout_.rank(), .count = count});
    }
  }
  return tally;
}

}  // namespace tagflow::detail
