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
#include "dataflow/matching/fold.hpp"
#include "dataflow/matching/match_store.hpp"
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
/// instruction has one too, which stands in for the lender's, and so has each side of a race.
///
/// Every token in it leads to its gather or its repayment, even after a failure. So its tokens
/// need not count as references: that step frees it, unless a race inside it is not over yet.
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

  /// It is a side of a race, and adds no index to the tag.
  bool is_side = false;
  /// When the innermost race that it lies in has no more use for its results; null in none. That
  /// time is the `own_limit` of a side or a loan.
  const std::atomic<Clock::time_point>* limit = nullptr;
  std::atomic<Clock::time_point> own_limit = never;
  std::atomic<std::uint32_t> holders = 1;
};

struct ContextRelease {
  void operator()(Context* context) const noexcept {
    if (context->holders.load(std::memory_order_acquire) == 1 ||
        context->holders.fetch_sub(1, std::memory_order_acq_rel) == 1) {
      delete context;
    }
  }
};

using ContextHandle = std::unique_ptr<Context, ContextRelease>;

inline ContextHandle hold(Context& context) {
  context.holders.fetch_add(1, std::memory_order_relaxed);
  return ContextHandle(&context);
}

inline void limit_to(Clock::time_point time, Context& context) {
  context.own_limit = time;
  context.limit = &context.own_limit;
}

inline const std::atomic<Clock::time_point>* limit_at(const Position& position) {
  return position.context != nullptr ? position.context->limit : nullptr;
}

inline Clock::time_point wanted_until(const Position& position) {
  const std::atomic<Clock::time_point>* limit = limit_at(position);
  return limit != nullptr ? limit->load(std::memory_order_relaxed) : never;
}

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
