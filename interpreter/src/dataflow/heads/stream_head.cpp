#include "dataflow/heads/stream_head.hpp"

#include <tagflow/graph/value_type.hpp>

#include <algorithm>
#include <iterator>
#include <limits>
#include <utility>

#include "dataflow/heads/sizing.hpp"

namespace tagflow::detail {
namespace {

/// How long a head may keep its first item back for the sake of a batch.
constexpr std::chrono::microseconds longest_turn(20);

}  // namespace

StreamHead::StreamHead(NodeId node, const Layout& layout, const TimeSource& now,
                       const Timings& timings, TrafficLog* log, Deadlines* deadlines)
    : node_(node),
      layout_(layout),
      timings_(timings),
      credit_trace_(log, node),
      deadlines_(deadlines),
      window_(layout.window_shape(layout.links(node).output_stream)),
      gate_(layout.timeliness_of(node)
                ? std::make_unique<LiveGate>(node, layout, *deadlines, window_)
                : nullptr),
      sizer_(make_sizer(node, layout, now)),
      lanes_(node, layout),
      horizon_{.stream = layout.links(node).output_stream},
      slack_(slack_of(node, layout)),
      allowed_calls_(layout.graph()[node].hosted ? 0 : std::numeric_limits<Age>::max()),
      expanding_(layout.graph()[node].pools && !gate_ &&
                 layout.resumption().snapshot_of(node) == nullptr) {
  const Snapshot* resumed = layout.resumption().snapshot_of(node);
  stopped_ = resumed != nullptr && resumed->has_ended;
}

void StreamHead::expect(const Prospect& prospect) {
  const std::scoped_lock lock(mutex_);
  prospect_ = prospect;
}

void StreamHead::begin(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  state_ = State::free;
  advance(effects);
}

void StreamHead::start(Clock::time_point origin, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  gate_->begin(origin, prospect_.period);
  state_ = State::free;
  advance(effects);
}

void StreamHead::stop(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  stopped_ = true;
  advance(effects);
}

void StreamHead::allow(Age calls, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  allowed_calls_ = std::max(allowed_calls_, calls);
  advance(effects);
}

void StreamHead::offer(std::uint32_t input, Batch&& batch, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  lanes_[input].offer(std::move(batch));
  // The streams of a resumed zip may begin at different ages.
  const bool has_dropped = layout_.graph()[node_].numbering == Numbering::zipped &&
                           lanes_[input].drop_before(layout_.resumption().first_needed(node_));
  if (slack_ > 0 || has_dropped) {
    report_consumed(effects);
  }
  drain(effects);
  advance(effects);
}

void StreamHead::offer_end(std::uint32_t input, Age ages, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  lanes_[input].offer_end(ages);
  drain(effects);
  advance(effects);
}

void StreamHead::on(const Arrival& arrival, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  gate_->on(arrival, effects);
  if (state_ == State::draining || state_ == State::drained) {
    gate_->settle(effects);
  }
}

void StreamHead::ring(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  advance(effects);
}

std::vector<Batch> StreamHead::take_live() {
  const std::scoped_lock lock(mutex_);
  return gate_->take_opened();
}

bool StreamHead::waits_for_outside() const {
  const std::scoped_lock lock(mutex_);
  const bool waits_for_host = window_.opened() >= allowed_calls_;
  return (is_live_source() || waits_for_host) && state_ == State::free && !stopped_;
}

std::optional<StreamHead::Turn> StreamHead::claim(const Instruction& instruction) {
  const std::scoped_lock lock(mutex_);
  is_issued(instruction.urgency) = false;
  if (!has_turn()) {
    return std::nullopt;
  }
  state_ = State::taken;
  if (!is_at_end()) {
    return begin_turn();
  }
  const bool keeps_ages =
      lanes_.size() != 1 || layout_.graph()[node_].numbering == Numbering::zipped;
  return Turn{.step = Step::finish,
              .position = {.age = keeps_ages ? window_.opened() : lanes_[0].taken()},
              .is_midway = expanding_};
}

StreamHead::Turn StreamHead::begin_turn() {
  Turn turn{.most_items = std::min<Age>(sizer_.size(), allowed_calls_ - window_.opened()),
            .position = {.age = gate_ ? gate_->next_age() : window_.opened()}};
  if (pools()) {
    turn.most_items = 1;
  } else if (turn.most_items > 1) {
    turn.most_items =
        window_.credit(std::min(turn.most_items, timings_.calls_within(longest_turn, node_)));
  }
  if (expanding_) {
    turn.position = input_position_;
  } else if (lanes_.size() > 0) {
    take_inputs(turn);
  }
  turn.input_maker = input_maker_;
  turn.is_midway = expanding_;
  tray_.begin(turn.most_items);
  return turn;
}

void StreamHead::take_inputs(Turn& turn) {
  const Node& node = layout_.graph()[node_];
  Instruction next = lanes_.take(node.numbering == Numbering::expanded ? 1 : turn.most_items);
  turn.position = input_position_ = next.position;
  turn.inputs = std::move(next.inputs);
  while (pools() && turn.inputs.size() < sizer_.size() && lanes_.have_next()) {
    Instruction more = lanes_.take(sizer_.size() - turn.inputs.size());
    std::ranges::move(more.inputs, std::back_inserter(turn.inputs));
  }
  inputs_pooled_ = turn.inputs.size();
  input_bytes_ = token_bytes(*node.inputs.front().type, turn.inputs.front());
  input_maker_ = turn.inputs.front().maker();
  if (gate_) {
    gate_->parents().begin(input_position_);
  }
}

Batch StreamHead::publish(Pause pause, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  Values items = tray_.take_rest();
  if (gate_) {
    pass_gate(std::exchange(items, {}), effects);
  }
  Batch batch = open(std::move(items));
  stopped_ = stopped_ || pause == Pause::ends_stream;
  if (!batch.values.empty()) {
    sizer_.on_opened(window_.opened(), pools() ? inputs_pooled_ : batch.values.size());
  }
  expanding_ = pause == Pause::has_more && lanes_.size() > 0;
  state_ = State::free;
  if (!expanding_) {
    end_input(effects);
  }
  advance(effects);
  return batch;
}

void StreamHead::end_input(Effects& effects) {
  report_consumed(effects);
  if (gate_) {
    gate_->parents().end(effects);
  }
}

void StreamHead::pass_gate(Values items, Effects& effects) {
  for (Value& item : items) {
    if (is_live_source()) {
      gate_->capture(std::move(item), effects);
    } else {
      gate_->pass(std::move(item), input_position_.due);
    }
  }
}

bool StreamHead::has_items_to_rescue() const {
  const std::scoped_lock lock(mutex_);
  return tray_.has_shown();
}

Batch StreamHead::rescue() {
  const std::scoped_lock lock(mutex_);
  return open(tray_.take_shown());
}

Batch StreamHead::open(Values items) {
  Batch batch{.position = {.age = window_.opened()}, .values = std::move(items)};
  if (!batch.values.empty()) {
    const std::uint64_t bytes = layout_.graph().type_of({node_}).largest(batch.values);
    batch.position.home = window_.open(batch.values.size(), bytes);
  }
  return batch;
}

void StreamHead::close(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  state_ = lanes_.size() > 0 ? State::draining : State::drained;
  drain(effects);
  if (gate_) {
    gate_->parents().end(effects);
    gate_->settle(effects);
  }
}

Age StreamHead::opened() const {
  const std::scoped_lock lock(mutex_);
  return window_.opened();
}

StreamHead::Status StreamHead::status() const {
  const std::scoped_lock lock(mutex_);
  const Age first = layout_.resumption().first_age(horizon_.stream);
  Status status{.retired = window_.retired() - first, .length = prospect_.length};
  if (status.length) {
    *status.length -= std::min(first, *status.length);
  }
  return status;
}

std::optional<Wait> StreamHead::wait() const {
  const std::scoped_lock lock(mutex_);
  if (state_ != State::free) {
    return std::nullopt;
  }
  return has_input() ? Wait{.node = node_, .age = window_.opened()} : lanes_.missing_input();
}

bool StreamHead::is_at_end() const {
  if (is_live_source()) {
    return stopped_ && !gate_->has_backlog();
  }
  return stopped_ || (!expanding_ && lanes_.have_ended());
}

bool StreamHead::has_turn() const {
  if (state_ != State::free) {
    return false;
  }
  return is_at_end() || (is_live_source() ? !stopped_ && gate_->is_call_due()
                                          : has_input() && window_.has_credit());
}

bool& StreamHead::is_issued(Urgency urgency) {
  return urgency == Urgency::first ? issued_first_ : issued_last_;
}

void StreamHead::advance(Effects& effects) {
  if (is_live_source()) [[unlikely]] {
    advance_live_source(effects);
    return;
  }
  const bool is_free_to_go = issued_first_ || has_turn();
  if (credit_trace_.is_on()) [[unlikely]] {
    const bool waits = !is_free_to_go && state_ == State::free && has_input();
    credit_trace_.note(waits ? window_.shortage() : std::nullopt, window_.opened());
  }
  if (issued_first_ || !is_free_to_go) {
    return;
  }
  // An input that waits here has been made already, and holds memory.
  const bool is_urgent = gate_ || window_.others_want_work() || (lanes_.size() > 0 && !expanding_);
  const Urgency urgency = is_urgent ? Urgency::first : Urgency::last;
  if (!std::exchange(is_issued(urgency), true)) {
    effects.fireable.push_back(
        {.node = node_, .urgency = urgency, .position = {.age = window_.opened()}});
  }
}

void StreamHead::advance_live_source(Effects& effects) {
  if (stopped_) {
    gate_->stop_clock();
  }
  gate_->catch_up(effects);
  stopped_ = stopped_ || gate_->has_failed();
  if (!issued_last_ && has_turn()) {
    issued_last_ = true;
    gate_->prioritise(effects.fireable.emplace_back(Instruction{.node = node_}));
  }
  if (!stopped_) {
    gate_->set_alarm(state_ == State::free && !issued_last_, effects);
  }
}

void StreamHead::announce_horizon(Effects& effects) {
  const Age age = window_.horizon();
  if (std::exchange(horizon_.age, age) != age) {
    ++horizon_.number;
    for (Rank rank = 0; rank < layout_.ranks(); ++rank) {
      effects.letters.push_back({rank, horizon_});
    }
  }
}

void StreamHead::drain(Effects& effects) {
  if (state_ != State::draining) {
    return;
  }
  for (Port port{node_}; port.input < lanes_.size(); ++port.input) {
    for (Lane& lane = lanes_[port.input]; lane.has_next(); lane.drop(lane.front().size())) {
      const Arrival unread{.age = lane.next_position().age,
                           .items = lane.front().size(),
                           .reception = Reception::unread};
      if (gate_) {
        deadlines_->report(port, unread, effects);
      }
    }
  }
  report_consumed(effects);
  if (lanes_.are_exhausted()) {
    state_ = State::drained;
    effects.letters.push_back({coordinator_rank, Finished{node_}});
  }
}

Age StreamHead::waiting_in_slack() {
  constexpr std::uint64_t most_bytes = std::uint64_t{16} << 20;
  return slack_ == 0
             ? 0
             : std::min<Age>({lanes_[0].count_next(), slack_, most_bytes / (input_bytes_ + 1)});
}

void StreamHead::report_consumed(Effects& effects) {
  for (Port port{node_}; port.input < lanes_.size(); ++port.input) {
    const Consumed consumed{.stream = layout_.stream_of(port),
                            .reader = port,
                            .ages = lanes_[port.input].consumed() + waiting_in_slack(),
                            .bytes = port.input == 0 ? input_bytes_ : 0,
                            .closed = state_ == State::draining};
    effects.letters.push_back({layout_.rank_of_head(consumed.stream), consumed});
  }
}

}  // namespace tagflow::detail
