#include "dataflow/kernel_caller.hpp"

#include <algorithm>

namespace tagflow::detail {
namespace {

class InstructionFiring final : public Firing {
 public:
  InstructionFiring(const Position& position, Rank rank, const Ledger& ledger, FiringHost& host)
      : position_(position), rank_(rank), ledger_(ledger), host_(host) {}

  Age age() const noexcept override { return position_.age; }
  Tag tag() const override { return to_tag(position_); }
  Rank rank() const noexcept override { return rank_; }
  int worker() const noexcept override { return host_.number(); }
  std::stop_token stop_token() const noexcept override { return ledger_.stop_token(); }
  void sleep_until(Clock::time_point time) override { host_.sleep_until(time); }

 private:
  const Position& position_;
  Rank rank_;
  const Ledger& ledger_;
  FiringHost& host_;
};

}  // namespace

KernelCaller::KernelCaller(const Layout& layout, Ledger& ledger)
    : layout_(layout), ledger_(ledger), opened_(layout.graph().size()) {
  for (const NodeId node : layout.graph().ids()) {
    layout.graph()[node].kernel->prepare(layout.cluster().threads);
  }
}

template <class Call>
bool KernelCaller::attempt(NodeId node, Step step, const Position& position, Effects& effects,
                           Call call) {
  try {
    call(*layout_.graph()[node].kernel);
    return true;
  } catch (...) {
    effects.outputs.clear();
    ledger_.fail(node, step, position, current_exception_message(), effects);
    return false;
  }
}

std::optional<std::uint64_t> KernelCaller::open(NodeId node, Effects& effects) {
  std::optional<std::uint64_t> length;
  attempt(node, Step::open, {}, effects, [&](Kernel& kernel) {
    kernel.open();
    opened_[node] = 1;
    length = kernel.length();
  });
  return length;
}

bool KernelCaller::fire(NodeId node, const Position& position, std::span<Value> inputs,
                        FiringHost& host, Effects& effects) {
  if (!std::ranges::all_of(inputs, &Value::has_value)) {
    // The Stop may still be on its way, and a serial node must not fire past the gap meanwhile.
    ledger_.discard_from(position.age + 1);
    return false;
  }
  if (!ledger_.is_wanted(position.age)) {
    return false;
  }
  InstructionFiring firing(position, layout_.rank(), ledger_, host);
  const bool fired = attempt(node, Step::fire, position, effects,
                             [&](Kernel& kernel) { kernel.fire(inputs, effects.outputs, firing); });
  const bool source_ended = is_source(layout_.graph()[node]) && effects.outputs.empty();
  if (fired && !source_ended) {
    ledger_.count_instruction(host.number(), node);
  }
  return fired;
}

void KernelCaller::finish(NodeId node, Age ages, FiringHost& host, Effects& effects) {
  if (opened_[node] == 0) {
    return;
  }
  // The Stop may still be on its way, and the kernel must not take its stream for a whole one.
  if (ledger_.discards_any()) {
    ledger_.request_stop();
  }
  const Position position{.age = ages};
  InstructionFiring firing(position, layout_.rank(), ledger_, host);
  attempt(node, Step::finish, position, effects, [&](Kernel& kernel) { kernel.finish(firing); });
}

}  // namespace tagflow::detail
