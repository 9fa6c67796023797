#include "dataflow/kernel_caller.hpp"

#include <algorithm>

#include "dataflow/context.hpp"

namespace tagflow::detail {
namespace {

bool is_accepted(Gap gap, Accepts accepts) {
  return (gap == Gap::absent && accepts != Accepts::values) ||
         (gap == Gap::bypassed && accepts == Accepts::absence_and_bypass);
}

}  // namespace

class KernelCaller::InstructionFiring final : public Firing {
 public:
  InstructionFiring(KernelCaller& caller, NodeId node, const Position& position, FiringHost& host)
      : caller_(caller), call_{node, position.age}, position_(position), host_(host) {
    caller_.running_.enter(thread_, call_);
  }

  InstructionFiring(const InstructionFiring&) = delete;
  InstructionFiring& operator=(const InstructionFiring&) = delete;
  ~InstructionFiring() { caller_.running_.leave(thread_); }

  Age age() const noexcept override { return position_.age; }
  Tag tag() const override { return to_tag(position_); }
  Rank rank() const noexcept override { return caller_.layout_.rank(); }
  int worker() const noexcept override { return thread_; }

  std::stop_token stop_token() const noexcept override {
    return caller_.stops_.stop_token(caller_.layout_.links(call_.node).output_stream);
  }

 private:
  void pause(Clock::duration duration) override {
    const RunningKernels::Waiting waiting(caller_.running_, thread_, call_);
    host_.sleep_for(duration);
  }

  void call_elsewhere(const std::function<void()>& call) override {
    const RunningKernels::Waiting waiting(caller_.running_, thread_, call_);
    host_.call_elsewhere(call);
  }

  KernelCaller& caller_;
  RunningKernels::Call call_;
  const Position& position_;
  FiringHost& host_;
  int thread_ = host_.number();
};

KernelCaller::KernelCaller(const Layout& layout, Stops& stops, Ledger& ledger,
                           RunningKernels& running)
    : layout_(layout),
      stops_(stops),
      ledger_(ledger),
      running_(running),
      opened_(layout.graph().size()) {
  for (const NodeId node : layout.graph().ids()) {
    if (Kernel* kernel = layout.graph()[node].kernel.get()) {
      kernel->prepare(layout.cluster().threads, layout.ranks());
    }
  }
}

template <class Call>
bool KernelCaller::attempt(NodeId node, Step step, const Position& position, FiringHost& host,
                           Effects& effects, Call call) {
  try {
    InstructionFiring firing(*this, node, position, host);
    call(*layout_.graph()[node].kernel, firing);
    return true;
  } catch (...) {
    effects.outputs.clear();
    ledger_.fail_step(node, step, position, current_exception_message(), effects);
    return false;
  }
}

std::optional<std::uint64_t> KernelCaller::open(NodeId node, FiringHost& host, Effects& effects) {
  std::optional<std::uint64_t> length;
  attempt(node, Step::open, {}, host, effects, [&](Kernel& kernel, Firing& firing) {
    try {
      kernel.open(firing);
      opened_[node] = 1;
      length = kernel.length();
    } catch (const CancelledError&) {
      // A source that was waiting for its input has done as it was asked.
      if (!is_source(layout_.graph()[node]) || !stops_.is_cancelled()) {
        throw;
      }
      ledger_.note_cancellation();
    }
  });
  return length;
}

std::optional<Gap> KernelCaller::fire(NodeId node, const Position& position, Inputs inputs,
                                      FiringHost& host, Effects& effects) {
  const std::optional<Gap> gap = find_gap(node, position, inputs);
  if (!stops_.is_wanted(node, position)) {
    return Gap::discarded;
  }
  if (gap) {
    return gap;
  }
  const auto call = [&](Kernel& kernel, Firing& firing) {
    kernel.fire(inputs, effects.outputs, firing);
  };
  if (!attempt(node, Step::fire, position, host, effects, call)) {
    return Gap::discarded;
  }
  const bool has_run_out = is_head(layout_.graph()[node]) && effects.outputs.empty();
  if (!has_run_out) {
    ledger_.count_instruction(host.number(), node);
  }
  return std::nullopt;
}

std::optional<Gap> KernelCaller::find_gap(NodeId node, const Position& position, Inputs inputs) {
  std::optional<Gap> first;
  const auto last_input = static_cast<std::uint32_t>(layout_.graph()[node].inputs.size() - 1);
  for (std::uint32_t i = 0; i < inputs.size(); ++i) {
    // All of a gather's parts come through its one input.
    const Port port{node, std::min(i, last_input)};
    if (inputs[i].has_value() || is_accepted(inputs[i].gap(), layout_.graph()[port].accepts)) {
      continue;
    }
    first = std::min(first.value_or(inputs[i].gap()), inputs[i].gap());
    if (inputs[i].is_discarded()) {
      // The Stop may still be on its way, and a serial node must not fire past the gap meanwhile.
      stops_.discard_from(layout_.stream_of(port), position.age + 1);
    }
  }
  return first;
}

Value KernelCaller::take_part(const Position& position, Effects& effects) {
  Context& context = *position.context;
  try {
    return layout_.graph()[context.scatter].parts.take(context.parts, position.index);
  } catch (...) {
    ledger_.fail_token(context.scatter, position, current_exception_message(), effects);
    return Value(Gap::discarded);
  }
}

void KernelCaller::finish(NodeId node, Age ages, FiringHost& host, Effects& effects) {
  if (opened_[node] == 0) {
    return;
  }
  // The Stop may still be on its way, and the kernel must not take its stream for a whole one.
  if (const StreamId stream = layout_.links(node).output_stream; stops_.discards_any(stream)) {
    stops_.request_stop(stream);
  }
  attempt(node, Step::finish, {.age = ages}, host, effects,
          [](Kernel& kernel, Firing& firing) { kernel.finish(firing); });
}

}  // namespace tagflow::detail
