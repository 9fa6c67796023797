#include "deadlines/deadlines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string>

#include "dataflow/matching/context.hpp"
#include "text/spelling.hpp"

namespace tagflow::detail {
namespace {

bool is_lagging(const Node& node, std::size_t input) {
  // A gather has more tokens than inputs.
  return input < node.inputs.size() && node.inputs[input].lags;
}

/// A state that comes round from the age before is no part of this one.
bool has_item(const Node& node, Inputs inputs) {
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    if (inputs[input].has_value() && !is_lagging(node, input)) {
      return true;
    }
  }
  return false;
}

}  // namespace

Deadlines::Deadlines(const Layout& layout, const TimeSource& local, Stops& stops, Ledger& ledger,
                     TrafficLog* log)
    : layout_(layout),
      stops_(stops),
      ledger_(ledger),
      log_(log),
      clock_(local, layout.rank() == coordinator_rank) {}

bool Deadlines::is_forsaken(NodeId node, const Position& position, Clock::time_point now) const {
  return now > wanted_until(position) || is_expired(node, position, now);
}

bool Deadlines::screen(NodeId node, const Position& position, Clock::time_point now, Inputs inputs,
                       Effects& effects) {
  if (!is_source(layout_.graph()[node])) {
    progress_.fetch_add(1, std::memory_order_relaxed);
  }
  const bool is_useless = is_forsaken(node, position, now);
  if (!has_item(layout_.graph()[node], inputs)) {
    return is_useless;
  }
  if (is_expired(node, position, now) && now <= wanted_until(position)) {
    log(IncidentKind::skipped, node, position.age, position.due, now);
  }
  if (is_useless) {
    replace_values(node, inputs, Gap::absent);
  } else if (enforce(node, position, now, effects)) {
    replace_values(node, inputs, Gap::discarded);
  }
  return is_useless;
}

bool Deadlines::enforce(NodeId node, const Position& position, Clock::time_point now,
                        Effects& effects) {
  // The loser of a race may go on long after its age is done.
  if (!is_late(node, position, now, Strictness::hard) || now > wanted_until(position) ||
      !stops_.is_wanted(node, position)) {
    return false;
  }
  const Timeliness timeliness = layout_.timeliness_of(node).value_or(Timeliness());
  log(IncidentKind::failed, node, position.age, position.due - timeliness.deadline, now);
  ledger_.fail_step(node, Step::fire, to_tag(position),
                    fmt::format("its age has missed a hard deadline of {} by {}",
                                spell_time(timeliness.deadline.count()),
                                spell_time((now - position.due).count())),
                    effects);
  return true;
}

void Deadlines::report(Port reader, Arrival arrival, Effects& effects) const {
  arrival.stream = layout_.stream_of(reader);
  if (layout_.structure().streams[arrival.stream].timeliness) {
    effects.letters.push_back({layout_.rank_of_head(arrival.stream), arrival});
  }
}

void Deadlines::fail(NodeId source, Age age, const std::string& reason, Effects& effects) {
  ledger_.fail_step(source, Step::fire, {.age = age}, reason, effects);
}

void Deadlines::log(IncidentKind kind, NodeId node, Age age, Clock::time_point start,
                    Clock::time_point end) const {
  if (log_ != nullptr) {
    const TraceTime traced_start = log_->now() - (now() - start).count();
    log_->add_incident(kind, node, age, traced_start, traced_start + (end - start).count());
  }
}

bool Deadlines::is_late(NodeId node, const Position& position, Clock::time_point now,
                        Strictness strictness) const {
  const std::optional<Timeliness>& timeliness = layout_.timeliness_of(node);
  return now > position.due && timeliness && timeliness->strictness == strictness;
}

bool Deadlines::is_expired(NodeId node, const Position& position, Clock::time_point now) const {
  return is_late(node, position, now, Strictness::firm) && !layout_.links(node).is_spared;
}

void Deadlines::replace_values(NodeId node, Inputs inputs, Gap gap) const {
  for (std::size_t input = 0; input < inputs.size(); ++input) {
    if (inputs[input].has_value() && !is_lagging(layout_.graph()[node], input)) {
      const Stamp maker = inputs[input].maker();
      inputs[input] = Value(gap);
      inputs[input].set_maker(maker);
    }
  }
}

Clock::time_point needed_by(const Position& position) {
  return std::min(position.due, wanted_until(position));
}

}  // namespace tagflow::detail
