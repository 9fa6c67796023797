#include "dataflow/heads.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <utility>

namespace tagflow::detail {

Heads::Heads(const Layout& layout, Stops& stops, Ledger& ledger, KernelCaller& kernels,
             Matcher& matcher, Router& router)
    : layout_(layout),
      stops_(stops),
      ledger_(ledger),
      kernels_(kernels),
      matcher_(matcher),
      router_(router),
      sources_(layout.own_serials()) {
  std::erase_if(sources_, [&layout](NodeId node) { return !is_source(layout.graph()[node]); });
  // `open_sources` itself counts as one, so that a rank without any gets ready in the same way.
  unopened_ = sources_.size() + 1;
}

void Heads::open_sources(Effects& effects) {
  for (const NodeId source : sources_) {
    effects.fireable.push_back({.node = source, .step = Step::open});
  }
  count_opened(effects);
}

void Heads::begin_sources(Effects& effects) {
  for (const NodeId source : sources_) {
    matcher_.head(source)->begin(effects);
  }
}

void Heads::stop(StreamId stream, Effects& effects) {
  stops_.request_stop(stream);
  if (StreamHead* head = head_of(stream)) {
    head->stop(effects);
  }
}

void Heads::cancel(Effects& effects) {
  stops_.cancel();
  for (StreamId stream = 0; stream < layout_.streams(); ++stream) {
    if (is_open_ended(layout_.graph()[layout_.structure().streams[stream].head])) {
      stop(stream, effects);
    }
  }
}

void Heads::fire(const Instruction& instruction, FiringHost& host, Effects& effects) {
  const NodeId node = instruction.node;
  if (instruction.step == Step::open) {
    open(node, host, effects);
    return;
  }
  const std::optional<StreamHead::Turn> turn = matcher_.head(node)->claim(instruction);
  if (turn && turn->step == Step::fire) {
    take_turn(node, *turn, host, effects);
  } else if (turn) {
    end_stream(node, turn->age, host, effects);
  }
}

Advance Heads::advance() const {
  Advance advance{.done = 0, .total = sources_.empty() ? std::nullopt : std::optional<Age>(0)};
  for (const NodeId source : sources_) {
    const StreamHead::Status status = matcher_.head(source)->status();
    advance.done += status.retired;
    advance.total = advance.total && status.length ? std::optional(*advance.total + *status.length)
                                                   : std::nullopt;
  }
  return advance;
}

StreamHead* Heads::head_of(StreamId stream) const {
  return matcher_.head(layout_.structure().streams[stream].head);
}

void Heads::open(NodeId node, FiringHost& host, Effects& effects) {
  StreamHead& head = *matcher_.head(node);
  head.expect(kernels_.open(node, host, effects));
  if (is_source(layout_.graph()[node])) {
    count_opened(effects);
  } else {
    head.begin(effects);
  }
}

void Heads::count_opened(Effects& effects) {
  if (--unopened_ == 0) {
    const Ready ready{.fingerprint = layout_.fingerprint(), .failed = ledger_.has_failed()};
    effects.letters.push_back({coordinator_rank, ready});
  }
}

void Heads::take_turn(NodeId node, const StreamHead::Turn& turn, FiringHost& host,
                      Effects& effects) {
  const Node& head = layout_.graph()[node];
  // An age that comes after a failure may have overtaken those before it, which must still pass.
  const bool may_have_overtaken =
      head.numbering == Numbering::by_arrival && !turn.inputs.front().is_discarded();
  const std::optional<Gap> gap = kernels_.fire(node, turn.position, turn.inputs, host, effects);
  clear(turn.inputs);
  // A zip keeps its inputs' ages, and so their gaps.
  const bool opens_age = gap ? head.numbering == Numbering::zipped : !effects.outputs.empty();
  if (gap == Gap::discarded && !may_have_overtaken) {
    break_stream(node, turn.age, host, effects);
  } else if (opens_age) {
    Value item = take_output(gap, effects);
    const Rank home =
        matcher_.head(node)->publish(token_bytes(*head.outputs.front(), item), effects);
    router_.emit({node}, {.age = turn.age, .home = home}, std::move(item), effects);
  } else if (is_source(head)) {
    end_stream(node, turn.age, host, effects);
  } else {
    matcher_.head(node)->pass(effects);
  }
}

/// The last token is a discarded one, so that no reader takes the stream for a whole one.
void Heads::break_stream(NodeId node, Age age, FiringHost& host, Effects& effects) {
  if (!is_source(layout_.graph()[node])) {
    ledger_.echo(node, age, effects);
  }
  const Rank home = matcher_.head(node)->publish_last();
  router_.emit({node}, {.age = age, .home = home}, Value(Gap::discarded), effects);
  end_stream(node, age + 1, host, effects);
}

void Heads::end_stream(NodeId node, Age ages, FiringHost& host, Effects& effects) {
  const auto ends_in_sink = [this](Port reader) { return is_sink(layout_.graph()[reader.node]); };
  const StreamId stream = layout_.links(node).output_stream;
  if (std::ranges::any_of(layout_.structure().streams[stream].readers, ends_in_sink)) {
    ledger_.count_ages(ages);
  }
  if (stops_.is_cancelled() && is_open_ended(layout_.graph()[node])) {
    ledger_.note_cancellation();
  }
  kernels_.finish(node, ages, host, effects);
  router_.emit_end(node, ages, effects);
  matcher_.head(node)->close(effects);
}

}  // namespace tagflow::detail
