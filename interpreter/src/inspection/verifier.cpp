#include "inspection/verifier.hpp"

#include <fmt/core.h>
#include <tagflow/graph/value_type.hpp>

#include <optional>
#include <utility>

namespace tagflow::detail {
namespace {

/// A handler of `recover` is likely to tell someone, and must not do so twice.
bool is_meant_to_repeat(const Node& node) {
  return node.kernel && node.kernel->is_pure() && node.kind != NodeKind::serial && !recovers(node);
}

std::optional<std::string> find_obstacle(const Node& node, const Layout& layout) {
  if (layout.has_deadlines()) {
    return "the run has deadlines, so its results may depend on the time";
  }
  if (const ValueType* type = find_unsendable(node)) {
    return fmt::format("{} is not sendable", name_of(*type));
  }
  return std::nullopt;
}

}  // namespace

Verifier::Verifier(const Layout& layout) : layout_(layout), samplings_(layout.graph().size()) {
  for (const NodeId id : layout.graph().ids()) {
    const Node& node = layout.graph()[id];
    samplings_[id].is_possible = is_meant_to_repeat(node) && !find_obstacle(node, layout);
  }
}

bool Verifier::samples(NodeId node) {
  constexpr std::uint64_t first_calls = 4;
  constexpr std::uint64_t interval = 16;
  Sampling& sampling = samplings_[node];
  if (!sampling.is_possible) {
    return false;
  }
  // Quick calls are sampled more thinly, so that requests cannot pile up.
  const std::uint64_t call = sampling.calls++;
  return call < first_calls || (call % interval == 0 && sampling.unanswered < 2);
}

void Verifier::send(Specimen specimen, Inputs inputs, Inputs outputs, Effects& effects) {
  const NodeId node = specimen.node;
  Recheck request{std::move(specimen)};
  try {
    request.digest = digest_of_results(layout_.graph()[node], inputs, outputs);
  } catch (...) {
    request.specimen.problem = current_exception_message();
  }
  // A value that cannot be saved is no sign of an impure kernel.
  if (request.specimen.problem.empty()) {
    ++samplings_[node].unanswered;
    const std::scoped_lock lock(mutex_);
    effects.letters.push_back({checker_for(node, sent_++), std::move(request)});
  }
}

/// What holds a node to a rank may be something that only that rank has.
Rank Verifier::checker_for(NodeId node, std::uint64_t number) const {
  const auto others = static_cast<std::uint64_t>(layout_.ranks() - 1);
  if (others == 0 || layout_.graph()[node].pin) {
    return layout_.rank();
  }
  return (layout_.rank() + 1 + static_cast<Rank>(number % others)) % layout_.ranks();
}

void Verifier::on(const Rechecked& rechecked, Effects& effects) {
  --samplings_[rechecked.node].unanswered;
  const std::scoped_lock lock(mutex_);
  if (!rechecked.discrepancy.empty()) {
    discrepancies_.emplace(rechecked.node, rechecked.discrepancy);
  }
  if (++answered_ == sent_ && std::exchange(is_close_put_off_, false)) {
    effects.letters.push_back({layout_.rank(), Close{}});
  }
}

Instruction Verifier::instruction_for(const Recheck& recheck) {
  return {.node = recheck.specimen.node, .step = Step::recheck, .inputs = only(Value::of(recheck))};
}

void Verifier::fire(Instruction& instruction, FiringHost& host, Effects& effects) const {
  const Value input = std::move(instruction.inputs.front());
  const auto& request = input.read<Recheck>();
  effects.letters.push_back({request.specimen.rank, recheck(request, host)});
}

/// A copy of an input need not be like it in all: an unordered map may have another order. So two
/// ranks are said to differ only when both have fired on copies.
Message Verifier::recheck(const Recheck& request, FiringHost& host) const {
  const Specimen& specimen = request.specimen;
  const Node& node = layout_.graph()[specimen.node];
  const Rank here = layout_.rank();
  const auto accuse = [&](const std::string& finding) {
    return Rechecked{specimen.node, fmt::format("node \"{}\" at {} {}", node.name,
                                                to_string(specimen.tag), finding)};
  };
  try {
    const std::uint64_t digest = fire_specimen(node, specimen, here, host);
    if (digest == request.digest) {
      return Rechecked{specimen.node};
    }
    if (fire_specimen(node, specimen, here, host) != digest) {
      return accuse("is impure: it gives another result each time for the same inputs");
    }
    if (!request.dissenter) {
      return Recheck{specimen, digest, here};
    }
    return accuse(
        request.dissenter == here
            ? "is impure: it gives other results as time goes on"
            : fmt::format("gives one result on rank {} and another on rank {}: what it has "
                          "captured, or reads, is not the same on all ranks",
                          here, *request.dissenter));
  } catch (...) {
    return accuse(fmt::format("returned on rank {}, but failed when fired again on rank {}: {}",
                              specimen.rank, here, current_exception_message()));
  }
}

bool Verifier::put_off_close() {
  const std::scoped_lock lock(mutex_);
  is_close_put_off_ = answered_ < sent_;
  return is_close_put_off_;
}

std::map<NodeId, std::string> Verifier::discrepancies() const {
  const std::scoped_lock lock(mutex_);
  return discrepancies_;
}

std::vector<std::string> list_unverifiable(const Layout& layout) {
  std::vector<std::string> warnings;
  for (const NodeId id : layout.graph().ids()) {
    const Node& node = layout.graph()[id];
    if (const auto obstacle =
            is_meant_to_repeat(node) ? find_obstacle(node, layout) : std::nullopt) {
      warnings.push_back(fmt::format("node \"{}\" cannot be verified: {}", node.name, *obstacle));
    }
  }
  return warnings;
}

}  // namespace tagflow::detail
