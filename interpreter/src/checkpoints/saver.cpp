#include "checkpoints/saver.hpp"

#include <algorithm>
#include <utility>

#include "dataflow/routing/token_archive.hpp"
#include "storage/flat_parcel.hpp"

namespace tagflow::detail {
namespace {

Age first_missing(const Region& ages) {
  const Interval first = ages.empty() ? Interval{0, 0} : ages.boxes().front()[0];
  return first.begin == 0 ? static_cast<Age>(first.end) : 0;
}

/// Makes those items absent that were taken before the checkpoint, and adds the others to `taken`.
void take_arrivals(Age first_age, Inputs items, Region& taken) {
  const auto first = static_cast<Coordinate>(first_age);
  const Region arriving(Box{Interval{first, first + std::ssize(items)}});
  const Region repeated = arriving & taken;
  for (const Box& ages : repeated.boxes()) {
    for (Value& item : items.subspan(static_cast<std::size_t>(ages[0].begin - first),
                                     static_cast<std::size_t>(length(ages[0])))) {
      if (item.has_value()) {
        item = Value(Gap::absent);
      }
    }
  }
  taken |= arriving;
}

}  // namespace

Saver::Saver(const CallSetting& setting, Lifecycle& lifecycle)
    : setting_(setting),
      layout_(setting.layout),
      roster_(*layout_.roster()),
      lifecycle_(lifecycle) {
  for (const auto& [node, entry] : roster_.entries()) {
    const Snapshot* resumed = layout_.resumption().snapshot_of(node);
    records_[node].claimed = layout_.resumption().first_needed(node);
    if (layout_.graph()[node].numbering == Numbering::by_arrival) {
      arrivals_[node] = resumed != nullptr ? resumed->taken : Region();
    }
  }
}

void Saver::on(const SaveRequest& request, Effects& effects) {
  const Roster::Party& party = roster_.parties()[request.party];
  const std::scoped_lock lock(mutex_);
  Age due = request.age;
  for (const NodeId leader : party.leaders) {
    due = std::max(due, records_[leader].claimed);
  }
  for (const NodeId leader : party.leaders) {
    records_[leader].due = due;
  }
  for (const NodeId member : party.members) {
    Record& record = records_[member];
    record.is_asked = !record.has_ended;
    if (record.has_ended) {
      effects.letters.push_back({coordinator_rank, Saved{member, record.last, true}});
    }
  }
}

std::size_t Saver::before_firing(Instruction& instruction, FiringHost& host, Effects& effects) {
  const NodeId node = instruction.node;
  if (!roster_.has(node)) {
    return instruction.items;
  }
  const Age age = instruction.position.age;
  const std::size_t width = layout_.plan(node).inputs;
  const Inputs inputs = instruction.inputs;
  if (const Age resumed = layout_.resumption().first_needed(node);
      age <= resumed && resumed < age + instruction.items) {
    put_back_lagging(node, inputs.subspan((resumed - age) * width, width));
  }
  std::unique_lock lock(mutex_);
  Record& record = records_[node];
  const bool is_due = record.due == age;
  if (is_due) {
    record.due.reset();
  }
  const Age end = std::min(age + instruction.items, record.due.value_or(no_horizon));
  record.claimed = std::max(record.claimed, end);
  lock.unlock();
  if (is_due) {
    answer(node, make_snapshot({node, age, age, inputs.first(width)}, host, effects), effects);
  }
  return end - age;
}

void Saver::before_turn(const Boundary& boundary, FiringHost& host, Effects& effects) {
  const NodeId node = boundary.node;
  if (const Boundary own = with_arrivals(boundary); take_due(node, own.input_age)) {
    arm_followers(own);
    answer(node, make_snapshot(own, host, effects), effects);
  }
  if (arrivals_.contains(node)) {
    take_arrivals(boundary.input_age, boundary.inputs, arrivals_.at(node));
  }
}

void Saver::before_finish(const Boundary& boundary, FiringHost& host, Effects& effects) {
  const NodeId node = boundary.node;
  if (!roster_.has(node)) {
    return;
  }
  const Boundary own = with_arrivals(boundary);
  const Age resumed = layout_.resumption().first_needed(node);
  if (own.input_age == resumed) {
    put_back_lagging(node, own.inputs);
  }
  retire(node, own.input_age >= resumed ? make_snapshot(own, host, effects) : std::nullopt,
         effects);
}

void Saver::answer(NodeId node, std::optional<Snapshot> snapshot, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  if (std::exchange(records_[node].is_asked, false)) {
    effects.letters.push_back({coordinator_rank, Saved{node, std::move(snapshot)}});
  }
}

void Saver::retire(NodeId node, std::optional<Snapshot> snapshot, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  Record& record = records_[node];
  record.has_ended = true;
  record.last = std::move(snapshot);
  if (std::exchange(record.is_asked, false)) {
    effects.letters.push_back({coordinator_rank, Saved{node, record.last, true}});
  }
}

Snapshots Saver::last_snapshots() const {
  const std::scoped_lock lock(mutex_);
  Snapshots snapshots;
  for (const auto& [node, record] : records_) {
    if (record.last) {
      snapshots.emplace(node, *record.last);
    }
  }
  return snapshots;
}

Saver::Boundary Saver::with_arrivals(Boundary boundary) const {
  if (arrivals_.contains(boundary.node)) {
    boundary.input_age = first_missing(arrivals_.at(boundary.node));
  }
  return boundary;
}

bool Saver::take_due(NodeId node, Age age) {
  const std::scoped_lock lock(mutex_);
  std::optional<Age>& due = records_[node].due;
  return due.value_or(no_horizon) <= age && std::exchange(due, std::nullopt);
}

/// They cannot have got there yet, since the head has not opened that age.
void Saver::arm_followers(const Boundary& boundary) {
  const std::scoped_lock lock(mutex_);
  for (const NodeId follower : roster_.entries().at(boundary.node).followers) {
    records_[follower].due = boundary.output_age;
  }
}

/// The age before the first that a resumed node needs has been left out, and gave it nothing.
void Saver::put_back_lagging(NodeId node, Inputs inputs) const {
  const Snapshot* resumed = layout_.resumption().snapshot_of(node);
  if (resumed == nullptr || resumed->lagging.empty()) {
    return;
  }
  const Parcel parcel = unflatten(resumed->lagging);
  ParcelReader reader(parcel);
  for (Port port{node}; port.input < inputs.size(); ++port.input) {
    if (const Input& input = layout_.graph()[port]; input.lags) {
      inputs[port.input] = read_token_from(reader, *input.type);
    }
  }
}

std::optional<Snapshot> Saver::make_snapshot(const Boundary& boundary, FiringHost& host,
                                             Effects& effects) {
  const NodeId id = boundary.node;
  const Node& node = layout_.graph()[id];
  const NodeLinks& links = layout_.links(id);
  const Stops& stops = setting_.stops;
  // A lazy range that is told to stop may take that for its end.
  if (stops.discards_any(links.input_stream) || stops.discards_any(links.output_stream) ||
      (node.lazy && stops.is_stop_requested(links.output_stream))) {
    return std::nullopt;
  }
  std::optional<Buffer> lagging = save_lagging(boundary, effects);
  std::optional<KernelState> state = lifecycle_.save(id, boundary.input_age, host, effects);
  if (!lagging || !state) {
    return std::nullopt;
  }
  Snapshot snapshot{.input_age = boundary.input_age,
                    .output_age = boundary.output_age,
                    .taken = arrivals_.contains(id) ? arrivals_.at(id) : Region(),
                    .lagging = std::move(*lagging)};
  snapshot.kernels.emplace(id, std::move(*state));
  return snapshot;
}

/// Nothing if one of them has been lost to a failure.
std::optional<Buffer> Saver::save_lagging(const Boundary& boundary, Effects& effects) const {
  try {
    ParcelWriter writer;
    // A head's turn may have the inputs of many ages.
    const std::size_t width =
        std::min(boundary.inputs.size(), layout_.graph()[boundary.node].inputs.size());
    for (Port port{boundary.node}; port.input < width; ++port.input) {
      const Input& input = layout_.graph()[port];
      const Value& token = boundary.inputs[port.input];
      if (input.lags && token.is_discarded()) {
        return std::nullopt;
      }
      if (input.lags) {
        write_token_to(writer, *input.type, token);
      }
    }
    const Parcel parcel = writer.finish();
    return parcel.body.empty() ? Buffer() : flatten(parcel);
  } catch (...) {
    setting_.ledger.fail_step(boundary.node, Step::save, {.age = boundary.input_age},
                              current_exception_message(), effects);
    return std::nullopt;
  }
}

}  // namespace tagflow::detail
