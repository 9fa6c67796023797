#include "dataflow/heads/heads.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <utility>

namespace tagflow::detail {

namespace {

/// A turn ends once its items hold this much, so that a sudden run of large ones is no flood.
constexpr std::size_t most_bytes_a_turn = std::size_t{64} << 10;

}  // namespace

Heads::Heads(const CallSetting& setting, Lifecycle& lifecycle, Matcher& matcher, Router& router,
             Saver* saver)
    : setting_(setting),
      layout_(setting.layout),
      stops_(setting.stops),
      ledger_(setting.ledger),
      lifecycle_(lifecycle),
      matcher_(matcher),
      router_(router),
      saver_(saver) {
  for (const NodeId node : layout_.own_serials()) {
    if (is_head(layout_.graph()[node])) {
      heads_.push_back(node);
    }
    if (is_source(layout_.graph()[node])) {
      sources_.push_back(node);
    }
  }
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
    if (!matcher_.head(source)->is_live()) {
      matcher_.head(source)->begin(effects);
    }
  }
}

void Heads::start_sources(Clock::time_point origin, Effects& effects) {
  for (const NodeId source : sources_) {
    if (matcher_.head(source)->is_live()) {
      matcher_.head(source)->start(origin, effects);
      emit_live(source, effects);
    }
  }
}

void Heads::on(Rank /*sender*/, const Arrival& arrival, Effects& effects) {
  head_of(arrival.stream)->on(arrival, effects);
}

void Heads::on(Rank sender, const Balance& balance, Effects& effects) {
  for (const NodeId node : heads_) {
    matcher_.head(node)->on(sender, balance, effects);
    emit_live(node, effects);
  }
}

void Heads::ring(Effects& effects) {
  for (const NodeId source : sources_) {
    matcher_.head(source)->ring(effects);
    emit_live(source, effects);
  }
}

void Heads::hear_host(Effects& effects) {
  for (const NodeId source : sources_) {
    if (const Node& node = layout_.graph()[source]; node.hosted) {
      matcher_.head(source)->allow(node.kernel->host_mark(), effects);
    }
  }
}

bool Heads::is_any_waiting_for_outside() const {
  return std::ranges::any_of(
      sources_, [this](NodeId node) { return matcher_.head(node)->waits_for_outside(); });
}

void Heads::stop(StreamId stream, Effects& effects) {
  stops_.request_stop(stream);
  if (StreamHead* head = head_of(stream)) {
    head->stop(effects);
    emit_live(layout_.structure().streams[stream].head, effects);
  }
}

void Heads::cancel(std::optional<GroupId> group, Effects& effects) {
  if (!group) {
    stops_.cancel();
  }
  // The last first, so that none takes the end of an earlier one for a true end.
  for (StreamId stream = layout_.streams(); stream-- > 0;) {
    const StreamLinks& links = layout_.structure().streams[stream];
    if (links.group != group.value_or(links.group)) {
      continue;
    }
    stops_.request_stop(stream);
    if (is_open_ended(layout_.graph()[links.head])) {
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
  std::optional<StreamHead::Turn> turn = matcher_.head(node)->claim(instruction);
  if (turn && saver_ != nullptr) [[unlikely]] {
    save_if_due(node, *turn, host, effects);
  }
  if (turn && turn->step == Step::fire) {
    take_turn(node, *turn, host, effects);
  } else if (turn) {
    end_stream(node, host, effects);
  }
}

bool Heads::has_items_to_rescue() const {
  return std::ranges::any_of(
      heads_, [this](NodeId node) { return matcher_.head(node)->has_items_to_rescue(); });
}

void Heads::rescue(Effects& effects) {
  for (const NodeId node : heads_) {
    emit(node, matcher_.head(node)->rescue(), effects);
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
  head.expect(lifecycle_.open(node, host, effects));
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

void Heads::take_turn(NodeId node, StreamHead::Turn& turn, FiringHost& host, Effects& effects) {
  using Pause = StreamHead::Pause;
  StreamHead& head = *matcher_.head(node);
  const bool is_a_source = is_source(layout_.graph()[node]);
  Yield yield = Yield::has_more;
  {
    Invocation invocation(setting_, node, turn.position, turn.most_items, host, effects);
    invocation.follow(turn.input_maker);
    yield = call_kernel(node, turn, invocation);
    if (yield == Yield::has_failed) {
      // The last token is a discarded one, so that no reader takes the stream for a whole one.
      head.tray().items().push_back(invocation.gap_token(Gap::discarded));
    }
  }
  turn.inputs.clear();
  if (yield == Yield::has_more || (yield == Yield::has_run_out && !is_a_source)) {
    const Pause pause = yield == Yield::has_more ? Pause::has_more : Pause::needs_input;
    emit(node, head.publish(pause, effects), effects);
    return;
  }
  Batch last = head.publish(Pause::ends_stream, effects);
  if (!is_a_source) {
    ledger_.echo(node, head.opened() - 1, effects);
  }
  emit(node, std::move(last), effects);
}

Heads::Yield Heads::call_kernel(NodeId node, StreamHead::Turn& turn, Invocation& invocation) const {
  const Node& head = layout_.graph()[node];
  if (head.pools) {
    return pool(node, turn, invocation);
  }
  const bool generates = is_source(head) || head.numbering == Numbering::expanded;
  return generates ? generate(node, turn, invocation) : renumber(node, turn, invocation);
}

Heads::Yield Heads::pool(NodeId node, StreamHead::Turn& turn, Invocation& invocation) const {
  Outputs& items = matcher_.head(node)->tray().items();
  Position last = turn.position;
  bool has_failed = false;
  for (Value& input : turn.inputs) {
    const Stamp maker = input.maker();
    const std::optional<Gap> gap = invocation.fire({&input, 1}, items);
    has_failed = gap == Gap::discarded;
    if (has_failed) {
      break;
    }
    if (!gap) {
      invocation.note_fruitless_call();
    }
    invocation.follow(maker);
    last = invocation.position();
    invocation.next_item();
  }
  // The items before a failure must still go on.
  invocation.position() = last;
  has_failed = invocation.fire({}, items) == Gap::discarded || has_failed;
  return has_failed ? Yield::has_failed : Yield::has_run_out;
}

/// For a source, or a node that expands its input.
Heads::Yield Heads::generate(NodeId node, StreamHead::Turn& turn, Invocation& invocation) const {
  const bool is_a_source = is_source(layout_.graph()[node]);
  const StreamId stream = layout_.links(node).output_stream;
  const ValueType& type = layout_.graph().type_of({node});
  Tray& tray = matcher_.head(node)->tray();
  Inputs inputs = turn.inputs;
  std::size_t bytes = 0;
  for (std::size_t made = 0;;) {
    if (const std::optional<Gap> gap = invocation.fire(std::exchange(inputs, {}), tray.items())) {
      return gap == Gap::discarded ? Yield::has_failed : Yield::has_run_out;
    }
    if (tray.items().size() == made) {
      invocation.note_fruitless_call();
      return Yield::has_run_out;
    }
    if (++made == turn.most_items) {
      return Yield::has_more;
    }
    bytes += token_bytes(type, tray.items().back());
    if (bytes >= most_bytes_a_turn || invocation.is_overdue() || stops_.is_stop_requested(stream)) {
      return Yield::has_more;
    }
    tray.show();
    if (is_a_source) {
      invocation.next_item();
    }
  }
}

/// For a zip, or a node that takes its items as they arrive.
Heads::Yield Heads::renumber(NodeId node, StreamHead::Turn& turn, Invocation& invocation) const {
  const bool is_zip = layout_.graph()[node].numbering == Numbering::zipped;
  const std::size_t width = layout_.plan(node).inputs;
  Tray& tray = matcher_.head(node)->tray();
  for (Inputs rest = turn.inputs; !rest.empty(); rest = rest.subspan(width)) {
    tray.show();
    // An age that comes after a failure may have overtaken those before it, which must still pass.
    const bool may_have_overtaken = !is_zip && !rest.front().is_discarded();
    const std::optional<Gap> gap = invocation.fire(rest.first(width), tray.items());
    if (gap == Gap::discarded && !may_have_overtaken) {
      return Yield::has_failed;
    }
    // A zip keeps its inputs' ages, and so their gaps.
    if (gap && is_zip) {
      tray.items().push_back(invocation.gap_token(*gap));
    }
    invocation.next_item();
  }
  return Yield::has_run_out;
}

void Heads::emit(NodeId node, Batch&& batch, Effects& effects) {
  if (!batch.values.empty()) {
    router_.emit({node}, std::move(batch), effects);
  }
  emit_live(node, effects);
}

void Heads::emit_live(NodeId node, Effects& effects) {
  if (StreamHead& head = *matcher_.head(node); head.is_live()) [[unlikely]] {
    for (Batch& batch : head.take_live()) {
      router_.emit({node}, std::move(batch), effects);
    }
  }
}

void Heads::save_if_due(NodeId node, StreamHead::Turn& turn, FiringHost& host, Effects& effects) {
  const Saver::Boundary boundary{node, turn.position.age, matcher_.head(node)->opened(),
                                 turn.inputs};
  if (turn.step == Step::fire && !turn.is_midway) {
    saver_->before_turn(boundary, host, effects);
  } else if (turn.step == Step::finish && turn.is_midway) {
    saver_->retire(node, std::nullopt, effects);
  } else if (turn.step == Step::finish) {
    saver_->before_finish(boundary, host, effects);
  }
}

void Heads::end_stream(NodeId node, FiringHost& host, Effects& effects) {
  const Age ages = matcher_.head(node)->opened();
  const auto ends_in_sink = [this](Port reader) { return is_sink(layout_.graph()[reader.node]); };
  const StreamId stream = layout_.links(node).output_stream;
  if (std::ranges::any_of(layout_.structure().streams[stream].readers, ends_in_sink)) {
    ledger_.count_ages(ages - layout_.resumption().first_age(stream));
  }
  if (stops_.is_cancelled() && is_open_ended(layout_.graph()[node])) {
    ledger_.note_cancellation();
  }
  lifecycle_.finish(node, ages, host, effects);
  router_.emit_end(node, ages, effects);
  matcher_.head(node)->close(effects);
}

}  // namespace tagflow::detail
