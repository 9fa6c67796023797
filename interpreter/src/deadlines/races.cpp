#include "deadlines/races.hpp"

#include <algorithm>
#include <utility>

#include "deadlines/timing_report.hpp"

namespace tagflow::detail {

Races::Moves Races::begin(NodeId choice, const Position& position, Value item, Effects& effects) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = deadlines_.now();
  const auto race = races_.insert(races_.end(), lay_out(choice, position, now));
  race->item = std::move(item);
  Moves moves;
  if (race->is_best_tried) {
    moves.push_back(start_side(*race, 0, race->cut_off));
    sides_.emplace(race->best.get(), race);
  }
  advance(race, now, moves, effects);
  return moves;
}

Races::Race Races::lay_out(NodeId choice, const Position& position, Clock::time_point now) {
  Race race{.choice = choice, .position = position, .begun = now};
  for (Context* around = position.context; around != nullptr; around = around->parent.context) {
    race.enclosing.push_back(hold(*around));
  }
  race.cut_off = now + layout_.graph()[choice].budget.value_or(Clock::duration());
  RaceRecord& record = records_[choice];
  if (const Clock::time_point needed = needed_by(position); needed != never) {
    // What follows the race needs some of the time that is left.
    const Clock::duration usable = (needed - now) / 4 * 3;
    race.cut_off = std::min(race.cut_off, now + usable);
    race.is_best_tried = needed > now && record.is_best_worth_trying(usable);
  }
  race.fallback_start = race.cut_off - record.fallback_lead();
  return race;
}

Races::Move Races::start_side(Race& race, std::uint32_t side,
                              Clock::time_point wanted_until) const {
  ContextHandle& context = side == 0 ? race.best : race.fallback;
  context.reset(new Context);
  context->parent = race.position;
  context->is_side = true;
  limit_to(wanted_until, *context);
  context->maker = race.position.context != nullptr ? race.position.context->maker : 0;
  context->joins = layout_.make_joins(1);
  Position position = race.position;
  position.context = context.get();
  return {{race.choice, side}, {position, only(race.item.share())}};
}

Races::Moves Races::end_side(Batch&& batch, Effects& effects) {
  // The item is the user's, and is destroyed only when the lock has been released.
  RaceList ended;
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = deadlines_.now();
  const RaceList::iterator race = sides_.extract(batch.position.context).mapped();
  Moves moves;
  if (batch.position.context == race->best.get()) {
    take_best(*race, std::move(batch.values.front()), now, moves);
  } else {
    take_fallback(*race, std::move(batch.values.front()), now, moves);
  }
  advance(race, now, moves, effects);
  if (!race->best && !race->fallback) {
    ended.splice(ended.end(), races_, race);
  }
  if (races_.empty() && std::exchange(is_close_put_off_, false)) {
    effects.letters.push_back({layout_.rank(), Close{}});
  }
  return moves;
}

void Races::take_best(Race& race, Value result, Clock::time_point now, Moves& moves) {
  race.best.reset();
  records_[race.choice].note_best(now - race.begun);
  // A late one may have given up halfway, and returned anything.
  const bool counts =
      result.is_discarded() || result.has_failed() || (result.has_value() && now <= race.cut_off);
  if (counts && !race.is_decided) {
    decide(race, std::move(result), IncidentKind::best, now, moves);
  }
}

void Races::take_fallback(Race& race, Value result, Clock::time_point now, Moves& moves) {
  race.fallback.reset();
  if (result.has_value()) {
    records_[race.choice].note_fallback(now - race.fallback_start);
  }
  if (race.is_decided) {
    return;
  }
  if (result.is_discarded() || result.has_failed()) {
    decide(race, std::move(result), IncidentKind::best_late, now, moves);
  } else {
    race.fallback_result = std::move(result);
  }
}

Races::Moves Races::ring(Effects& effects) {
  const std::scoped_lock lock(mutex_);
  const Clock::time_point now = deadlines_.now();
  Moves moves;
  for (auto race = races_.begin(); race != races_.end(); ++race) {
    advance(race, now, moves, effects);
  }
  return moves;
}

void Races::advance(RaceList::iterator race, Clock::time_point now, Moves& moves,
                    Effects& effects) {
  if (race->is_decided) {
    return;
  }
  const auto has_come = [&](Clock::time_point time) {
    const bool is_ahead = race->best && now < time;
    alarm_.set(is_ahead ? time : never, effects);
    return !is_ahead;
  };
  if (!race->is_fallback_started && has_come(race->fallback_start)) {
    race->is_fallback_started = true;
    race->fallback_start = now;
    moves.push_back(start_side(*race, 1, wanted_until(race->position)));
    sides_.emplace(race->fallback.get(), race);
  }
  if (race->fallback_result && has_come(race->cut_off)) {
    const IncidentKind cause =
        race->is_best_tried ? IncidentKind::best_late : IncidentKind::best_untried;
    decide(*race, std::move(race->fallback_result).value_or(Value()), cause, now, moves);
  }
}

void Races::decide(Race& race, Value result, IncidentKind kind, Clock::time_point now,
                   Moves& moves) {
  race.is_decided = true;
  for (Context* loser : {race.best.get(), race.fallback.get()}) {
    if (loser != nullptr) {
      loser->own_limit = std::min(loser->own_limit.load(), now - Clock::duration(1));
    }
  }
  if (result.has_value()) {
    count_result(kind, reports_[race.choice]);
    deadlines_.log(kind, race.choice, race.position.age, race.begun, now);
  }
  moves.push_back({{layout_.plan(race.choice).partner}, {race.position, only(std::move(result))}});
}

bool Races::put_off_close() {
  const std::scoped_lock lock(mutex_);
  is_close_put_off_ = !races_.empty();
  return is_close_put_off_;
}

std::map<NodeId, DeadlineReport> Races::reports() {
  const std::scoped_lock lock(mutex_);
  return reports_;
}

}  // namespace tagflow::detail
