#pragma once

#include <tagflow/graph/graph.hpp>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "clock.hpp"
#include "dataflow/fold.hpp"
#include "dataflow/match_store.hpp"
#include "dataflow/position.hpp"

namespace tagflow::detail {

/// What a rank owes for a borrowed instruction.
struct Debt {
  Rank creditor = 0;
  std::uint64_t number = 0;
  /// The output whose token goes back.
  Outlet end;
  /// The instruction's own, whose contexts are on other ranks.
  Tag tag;
  std::optional<Clock::time_point> started{};
};

/// The record that one firing of a scatter opens, on the rank where it fired. A borrowed
/// instruction has one too, which stands in for the lender's.
///
/// Every token in it leads to its gather or its repayment, even after a failure. So it needs no
/// reference count: that step frees it.
struct Context {
  /// Where the scatter fired, and where the gather will.
  Position parent{};
  NodeId scatter = no_node;
  /// The scatter's input. It is kept so that parts may be views of it.
  Value whole{};
  Value parts{};

  /// At most this many indices are under way, so an index modulo it names a row that is free.
  std::size_t width = 1;
  MatchStore joins{};

  /// A gather that takes all parts at once is a join too. They lie in row 0 of `results`.
  Join gather{};
  MatchStore results{};
  /// For a gather that folds.
  std::unique_ptr<Fold> fold{};

  std::unique_ptr<Debt> debt{};
};

}  // namespace tagflow::detail
