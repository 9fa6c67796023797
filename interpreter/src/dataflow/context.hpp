#pragma once

#include <tagflow/graph/graph.hpp>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <utility>

#include "clock.hpp"
#include "dataflow/fold.hpp"
#include "dataflow/match_store.hpp"
#include "dataflow/position.hpp"
#include "trace/format.hpp"

namespace tagflow::detail {

/// What a rank owes for a borrowed instruction.
struct Debt {
  Rank creditor = 0;
  std::uint64_t number = 0;
  /// The output whose token goes back.
  Outlet end;
  /// That of the instruction's first item, whose contexts are on other ranks.
  Tag tag;
  std::size_t items = 1;
  std::optional<Clock::time_point> started{};
};

/// The record that one firing of a scatter opens, on the rank where it fired. A borrowed
/// instruction has one too, which stands in for the lender's.
///
/// Every token in it leads to its gather or its repayment, even after a failure. So it needs no
/// reference count: that step frees it.
struct Context : Pooled {
  /// Where the scatter fired, and where the gather will.
  Position parent{};
  NodeId scatter = no_node;
  /// In a traced run, that firing of the scatter.
  Stamp maker = 0;
  /// The scatter's input. It is kept so that parts may be views of it.
  Value whole{};
  Value parts{};

  /// Null if the graph has none.
  std::unique_ptr<MatchStore> joins{};

  /// For a gather that takes all parts at once.
  Values results{};
  /// The results that this gather still lacks, or the items of a debt that are still owed.
  std::atomic<std::size_t> missing = 0;
  /// For a gather that folds.
  std::unique_ptr<Fold> fold{};

  std::unique_ptr<Debt> debt{};
};

/// Counts off so many of what a context lacks, and returns whether they were the last. If not,
/// another worker may free the context at once.
inline bool count_off(Context& context, std::size_t items) {
  return context.missing.load(std::memory_order_acquire) == items ||
         context.missing.fetch_sub(items, std::memory_order_acq_rel) == items;
}

/// Keeps the results from `first` on for a gather that takes all at once. Returns as `count_off`.
inline bool add_results(const Position& first, std::span<Value> results) {
  Context& context = *first.context;
  // A loop has one part, whose index counts its rounds.
  std::size_t index = context.results.size() == 1 ? 0 : first.index;
  for (Value& result : results) {
    context.results[index++] = std::move(result);
  }
  return count_off(context, results.size());
}

}  // namespace tagflow::detail
