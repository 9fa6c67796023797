#include "filters/running/runner.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "filters/running/forwarding.hpp"
#include "filters/running/saving.hpp"

namespace tagflow::detail::filters {

Runner::Runner(const Segment& segment, Width width)
    : segment_(segment),
      network_(segment.network),
      writers_(find_writers(network_)),
      mail_(segment),
      has_dynamic_rate_(has_dynamic_rate(network_)),
      unchecked_loops_(find_loops(network_)),
      readers_(network_.tapes.size()),
      output_numbers_(network_.tapes.size()),
      input_faults_(network_.tapes.size()),
      filters_(network_.actors.size()),
      progress_(network_.actors.size()),
      faults_(network_.actors.size()),
      taken_(network_.outputs.size()) {
  std::erase_if(unchecked_loops_,
                [this](ActorRange loop) { return !has_dynamic_rate(network_, loop); });
  for (const ElementType* type : network_.tapes) {
    tapes_.emplace_back(width == Width::single ? *type : *type->in_lanes);
  }
  for (std::size_t number = 0; number < network_.outputs.size(); ++number) {
    output_numbers_[network_.outputs[number]] = number;
  }
  for (const ActorId id : actor_ids(network_)) {
    const Actor& actor = network_.actors[id];
    for (const Connection& input : actor.inputs) {
      readers_[input.tape].push_back({id, &input.flow});
    }
    if (actor.code) {
      filters_[id].emplace(id, actor, tapes_, mail_, width);
    }
  }
}

void Runner::seek(const TapeCounts& positions) {
  for (const TapeId input : network_.inputs) {
    tapes_[input].restart_at(positions[input]);
    input_faults_[input] = nullptr;
  }
  for (const ActorId id : actor_ids(network_)) {
    const Actor& actor = network_.actors[id];
    const Count firing = first_firing(actor, positions);
    progress_[id] = {.firings = firing, .popped = items_after(actor.inputs.front().flow, firing)};
    faults_[id] = nullptr;
    for (const Connection& output : actor.outputs) {
      tapes_[output.tape].restart_at(items_after(output.flow, firing));
    }
  }
  has_any_fault_ = false;
}

void Runner::fire_all(Supply supply, Rank rank) {
  for (const ActorRange round : segment_.rounds) {
    bool has_fired = false;
    do {
      has_fired = false;
      for (const ActorId actor : ids_in(round)) {
        has_fired = fire(actor, supply, rank) || has_fired;
      }
    } while (has_fired && round.first != round.last);
  }
}

bool Runner::fire(ActorId actor, Supply supply, Rank rank) {
  if (faults_[actor]) {
    return false;
  }
  Progress& progress = progress_[actor];
  const Count before = progress.firings;
  try {
    if (std::optional<RunningFilter>& filter = filters_[actor]) {
      filter->fire(progress, supply);
    } else {
      progress.firings = forward(network_.actors[actor], before, tapes_);
    }
  } catch (...) {
    fail(actor, current_exception_message(), rank);
  }
  return progress.firings > before;
}

void Runner::fail(ActorId actor, std::string reason, Rank rank) {
  const Count firing = progress_[actor].firings;
  const Count firings_an_age = segment_.firings_an_age[actor];
  Tag tag{.age = firing / firings_an_age};
  if (firings_an_age > 1) {
    tag.path = {{static_cast<std::int64_t>(firing % firings_an_age)}};
  }
  faults_[actor] = std::make_shared<ErrorOrigin>(
      ErrorOrigin{network_.actors[actor].name, std::move(tag), rank, std::move(reason)});
  has_any_fault_ = true;
}

void Runner::tidy() {
  for (TapeId tape = 0; tape < tapes_.size(); ++tape) {
    const std::optional<std::size_t> output = output_numbers_[tape];
    Count first = output ? taken_[*output] : endless;
    for (const Reader& reader : readers_[tape]) {
      first = std::min(first, position_of(reader));
    }
    tapes_[tape].drop_before(first);
  }
}

Count Runner::position_of(const Reader& reader) const {
  if (faults_[reader.actor]) {
    return endless;
  }
  const Progress& progress = progress_[reader.actor];
  return filters_[reader.actor] ? progress.popped : items_after(*reader.flow, progress.firings);
}

void Runner::check_flow(Supply supply, Rank rank) {
  // Until the supply pauses, a filter may just be putting its next try off.
  if (supply == Supply::pauses) {
    for (const ActorRange loop : unchecked_loops_) {
      check_loop(loop, rank);
    }
    for (const Teleport& teleport : segment_.teleports) {
      check_receiver(teleport.receiver, rank);
    }
  }
  for (TapeId tape = 0; has_dynamic_rate_ && tape < tapes_.size(); ++tape) {
    check_tape(tape, rank);
  }
}

void Runner::check_loop(ActorRange loop, Rank rank) {
  const Connection& entering = network_.actors[loop.first].inputs.front();
  const TapeId returning = network_.actors[loop.first].inputs.back().tape;
  const bool has_input = tapes_[entering.tape].end() > position_of({loop.first, &entering.flow});
  const auto has_failed = [this](ActorId actor) { return faults_[actor] != nullptr; };
  if (has_input && awaited_tape(loop.first) == returning &&
      std::ranges::none_of(ids_in(loop), has_failed)) {
    fail(loop.first,
         fmt::format("its feedback loop is starved: {} has run dry",
                     name_edge(network_, returning, loop.first)),
         rank);
  }
}

void Runner::check_receiver(ActorId receiver, Rank rank) {
  const std::optional<ActorId> sender = mail_.awaited_by(receiver, progress_[receiver].firings);
  std::optional<ActorId> awaited = sender;
  for (std::size_t step = 0; awaited && !faults_[*awaited] && step < network_.actors.size();
       ++step) {
    if (awaited == receiver) {
      fail(receiver,
           fmt::format(
               "it cannot fire until \"{}\" has, which may send it a message, but that waits "
               "for it in turn; give the messages more latency",
               network_.actors[sender.value_or(0)].name),
           rank);
      return;
    }
    awaited = writers_[awaited_tape(*awaited)];
  }
}

void Runner::check_tape(TapeId tape, Rank rank) {
  if (tapes_[tape].size() * tapes_[tape].type().size <= most_mebibytes_waiting << 20) {
    return;
  }
  const auto position = [this](const Reader& reader) { return position_of(reader); };
  const ActorId slowest = std::ranges::min(readers_[tape], {}, position).actor;
  fail(slowest,
       fmt::format("over {} MiB have piled up on {}", most_mebibytes_waiting,
                   name_edge(network_, tape, slowest)),
       rank);
}

void Runner::break_input(std::size_t number, Fault fault) {
  input_faults_[network_.inputs[number]] = std::move(fault);
  has_any_fault_ = true;
}

Fault Runner::fault_at_output(std::size_t number) const {
  TapeId tape = network_.outputs[number];
  // A starved loop waits for itself, so the search must be cut off.
  for (std::size_t step = 0; has_any_fault_ && step <= network_.actors.size(); ++step) {
    const std::optional<ActorId> writer = writers_[tape];
    if (!writer) {
      return input_faults_[tape];
    }
    if (faults_[*writer]) {
      return faults_[*writer];
    }
    tape = awaited_tape(*writer);
  }
  return nullptr;
}

Fault Runner::own_fault() const {
  const auto found =
      std::ranges::find_if(faults_, [](const Fault& fault) { return fault != nullptr; });
  return found == faults_.end() ? nullptr : *found;
}

std::uint64_t Runner::identity() const {
  std::uint64_t digest = 0;
  for (const std::optional<RunningFilter>& filter : filters_) {
    if (const std::uint64_t own = filter ? filter->identity() : 0; own != 0) {
      digest = digest_of(pack(own), digest);
    }
  }
  return digest;
}

void Runner::save(ParcelWriter& writer) const {
  for (const Tape& tape : tapes_) {
    save_tape(writer, tape);
  }
  for (const TapeId input : network_.inputs) {
    save_fault(writer, input_faults_[input]);
  }
  for (const ActorId actor : actor_ids(network_)) {
    writer(progress_[actor].firings, progress_[actor].popped);
    save_fault(writer, faults_[actor]);
    if (const std::optional<RunningFilter>& filter = filters_[actor]) {
      filter->save(writer);
    }
  }
  mail_.save(writer);
}

void Runner::restore(ParcelReader& reader) {
  for (Tape& tape : tapes_) {
    restore_tape(reader, tape);
  }
  for (std::size_t number = 0; number < taken_.size(); ++number) {
    taken_[number] = output(number).end();
  }
  for (std::size_t number = 0; number < network_.inputs.size(); ++number) {
    if (Fault fault = load_fault(reader)) {
      break_input(number, std::move(fault));
    }
  }
  for (const ActorId actor : actor_ids(network_)) {
    reader(progress_[actor].firings, progress_[actor].popped);
    faults_[actor] = load_fault(reader);
    has_any_fault_ = has_any_fault_ || faults_[actor] != nullptr;
    if (std::optional<RunningFilter>& filter = filters_[actor]) {
      filter->restore(reader);
    }
  }
  mail_.restore(reader);
}

/// The input that its next firing touches, or the output of a sender that holds it back.
TapeId Runner::awaited_tape(ActorId actor) const {
  if (const std::optional<ActorId> sender = mail_.awaited_by(actor, progress_[actor].firings)) {
    return network_.actors[*sender].outputs.front().tape;
  }
  const std::vector<Connection>& inputs = network_.actors[actor].inputs;
  const Count turn = progress_[actor].firings % inputs.front().flow.period;
  return std::ranges::find_if(inputs,
                              [turn](const Connection& input) {
                                return turn < input.flow.offset + input.flow.weight;
                              })
      ->tape;
}

}  // namespace tagflow::detail::filters
