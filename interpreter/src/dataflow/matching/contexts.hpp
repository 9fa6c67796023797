#pragma once

#include <cstddef>
#include <memory>
#include <utility>

#include "dataflow/firing/invocation.hpp"
#include "dataflow/matching/matcher.hpp"
#include "dataflow/routing/router.hpp"

namespace tagflow::detail {

/// Sends the parts of contexts on their way, and folds their results. Thread-safe.
class Contexts {
 public:
  Contexts(const CallSetting& setting, Matcher& matcher, Router& router)
      : setting_(setting), layout_(setting.layout), matcher_(matcher), router_(router) {}

  /// Makes `context` ready for the parts that its scatter has left in `outputs`, and returns their
  /// number.
  std::size_t prepare(Context& context, Values& outputs) const;
  /// Sets off all that happens in a context that has been prepared.
  void begin(const Position& first, std::size_t parts, Effects& effects);

  /// Releases the parts from `part` up to the index `end`, in a batch for each worker.
  void release_parts(const Position& part, std::size_t end, Effects& effects);
  /// Appends one token, in any case.
  void take_part(const Position& part, Values& taken, Effects& effects) const;

  void fold(const Instruction& instruction, FiringHost& host, Effects& effects);

 private:
  void release_batches(Position part, std::size_t end, std::size_t batch_size, Effects& effects);
  void accumulate(NodeId node, const Position& first, Values results, FiringHost& host,
                  Effects& effects) const;

  const CallSetting& setting_;
  const Layout& layout_;
  Matcher& matcher_;
  Router& router_;
};

// These two are steps of a walk.

inline std::size_t Contexts::prepare(Context& context, Values& outputs) const {
  const std::size_t count = layout_.graph()[context.scatter].parts.count(outputs.front());
  if (layout_.plan(layout_.plan(context.scatter).partner).action == Action::fold) {
    context.fold = std::make_unique<Fold>(count, layout_.fold_limits(), std::move(outputs.back()));
  } else {
    context.results = Values(count);
    context.missing.store(count, std::memory_order_relaxed);
  }
  context.joins = layout_.make_joins(context.fold ? context.fold->width() : count);
  context.maker = outputs.front().maker();
  context.parts = std::move(outputs.front());
  return count;
}

inline void Contexts::take_part(const Position& part, Values& taken, Effects& effects) const {
  Context& context = *part.context;
  try {
    layout_.graph()[context.scatter].parts.take(context.parts, part.index, taken);
  } catch (...) {
    setting_.ledger.fail_token(context.scatter, part, current_exception_message(), effects);
    taken.emplace_back(Gap::discarded);
  }
  if (context.maker != 0) {
    taken.back().set_maker(context.maker);
  }
}

}  // namespace tagflow::detail
