#include "dataflow/sources.hpp"

#include <utility>

namespace tagflow::detail {

Sources::Sources(const Layout& layout, KernelCaller& kernels, Router& router, Ledger& ledger)
    : layout_(layout), kernels_(kernels), router_(router), ledger_(ledger) {
  for (const NodeId node : layout.own_serials()) {
    if (is_source(layout.graph()[node])) {
      heads_.try_emplace(node, node, layout.window_shape(node));
    }
  }
  // `open` itself counts as one, so that a rank without sources gets ready in the same way.
  unopened_ = heads_.size() + 1;
}

void Sources::open(Effects& effects) {
  for (const auto& [source, head] : heads_) {
    effects.fireable.push_back({.node = source, .step = Step::open});
  }
  count_opened(effects);
}

void Sources::begin(Effects& effects) {
  for (auto& [source, head] : heads_) {
    add_fireable(head.begin(), effects);
  }
}

void Sources::stop(Effects& effects) {
  ledger_.request_stop();
  for (auto& [source, head] : heads_) {
    add_fireable(head.stop(), effects);
  }
}

void Sources::on(Rank sender, const Credit& credit, Effects& effects) {
  add_fireable(heads_.at(credit.source).on(sender, credit), effects);
}

void Sources::on(Rank sender, const Consumed& consumed, Effects& effects) {
  add_fireable(heads_.at(layout_.links(consumed.sink).source).on(sender, consumed), effects);
}

void Sources::fire(const Instruction& instruction, FiringHost& host, Effects& effects) {
  StreamHead& head = heads_.at(instruction.node);
  if (instruction.step == Step::open) {
    head.expect(kernels_.open(instruction.node, effects));
    count_opened(effects);
  } else if (const std::optional<StreamHead::Turn> turn = head.claim(instruction)) {
    take_turn(instruction.node, *turn, host, effects);
  }
}

Advance Sources::advance() const {
  Advance advance{.done = 0, .total = 0};
  for (const auto& [source, head] : heads_) {
    const StreamHead::Status status = head.status();
    advance.done += status.retired;
    advance.total = advance.total && status.length ? std::optional(*advance.total + *status.length)
                                                   : std::nullopt;
  }
  return advance;
}

void Sources::count_opened(Effects& effects) {
  if (--unopened_ == 0) {
    const Ready ready{.fingerprint = fingerprint(layout_.graph()), .failed = ledger_.has_failed()};
    effects.letters.push_back({coordinator_rank, ready});
  }
}

void Sources::take_turn(NodeId source, StreamHead::Turn turn, FiringHost& host, Effects& effects) {
  Position position{.age = turn.age};
  if (turn.step == Step::fire) {
    kernels_.fire(source, position, {}, host, effects);
  }
  Value item = take_output(effects);
  if (!item.has_value()) {
    end_stream(source, turn.age, host, effects);
    return;
  }
  StreamHead::Published published =
      heads_.at(source).publish(token_bytes(*layout_.graph()[source].output, item));
  position.home = published.home;
  router_.emit(source, position, std::move(item), effects);
  add_fireable(std::move(published.next), effects);
}

void Sources::end_stream(NodeId source, Age ages, FiringHost& host, Effects& effects) {
  ledger_.count_stream(ages, ledger_.stop_token().stop_requested());
  kernels_.finish(source, ages, host, effects);
  router_.emit_end(source, ages, effects);
}

}  // namespace tagflow::detail
