#pragma once

#include <tagflow/interpreter/report.hpp>

#include <cstdint>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "dataflow/matching/context.hpp"
#include "deadlines/alarm.hpp"
#include "deadlines/deadlines.hpp"
#include "deadlines/race_record.hpp"

namespace tagflow::detail {

/// Runs the choices that have a budget, on this rank. Thread-safe.
///
/// The best side starts at once, and the fallback only as early as it must to be ready in time. The
/// result goes on as soon as it is known, while a kernel of the losing side may still be running.
/// So each side has a context of its own, which the race keeps until that side's token has come.
class Races {
 public:
  /// A token for the router to send on.
  struct Move {
    Outlet outlet;
    Batch batch;
  };
  using Moves = std::vector<Move>;

  Races(const Layout& layout, Deadlines& deadlines)
      : layout_(layout), deadlines_(deadlines), alarm_(deadlines.clock()) {}

  Moves begin(NodeId choice, const Position& position, Value item, Effects& effects);
  /// Takes the token that one side has brought to the merge.
  Moves end_side(Batch&& batch, Effects& effects);
  Moves ring(Effects& effects);

  /// Whether a losing side is still under way. If so, another Close follows when none is.
  bool put_off_close();

  /// By node.
  std::map<NodeId, DeadlineReport> reports();

 private:
  struct Race {
    NodeId choice = no_node;
    Position position{};
    /// The item may be a view of what these hold.
    std::vector<ContextHandle> enclosing{};
    Value item{};
    /// Each is null unless that side is under way.
    ContextHandle best{};
    ContextHandle fallback{};

    Clock::time_point begun{};
    /// From then on the best is of no use, and the fallback is taken.
    Clock::time_point cut_off{};
    /// When the fallback is to start, or has started.
    Clock::time_point fallback_start{};

    bool is_best_tried = true;
    bool is_fallback_started = false;
    std::optional<Value> fallback_result{};
    bool is_decided = false;
  };
  using RaceList = std::list<Race>;

  Race lay_out(NodeId choice, const Position& position, Clock::time_point now);
  Move start_side(Race& race, std::uint32_t side, Clock::time_point wanted_until) const;
  void take_best(Race& race, Value result, Clock::time_point now, Moves& moves);
  void take_fallback(Race& race, Value result, Clock::time_point now, Moves& moves);
  /// Does what the time has come for, and sets the alarm for the rest.
  void advance(RaceList::iterator race, Clock::time_point now, Moves& moves, Effects& effects);
  void decide(Race& race, Value result, IncidentKind kind, Clock::time_point now, Moves& moves);

  const Layout& layout_;
  Deadlines& deadlines_;

  std::mutex mutex_;
  Alarm alarm_;
  RaceList races_;
  /// By the context of each side that is under way.
  std::map<const Context*, RaceList::iterator> sides_;
  // By node.
  std::map<NodeId, RaceRecord> records_;
  std::map<NodeId, DeadlineReport> reports_;
  bool is_close_put_off_ = false;
};

}  // namespace tagflow::detail
