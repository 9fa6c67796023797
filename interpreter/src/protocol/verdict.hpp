#pragma once

#include <tagflow/graph/structure.hpp>

#include <optional>
#include <vector>

#include "protocol/first_failures.hpp"

namespace tagflow::detail {

/// Chooses the one failure that a run reports: the one that a plain loop would have met first.
///
/// A stream runs ahead of whatever reads it. So where the head of another stream is its only
/// reader, a failure counts only if that head gets as far, which it then reports as an echo. With
/// deadlines it always counts, since the failed age may have passed that head already.
class Verdict {
 public:
  Verdict(const Graph& graph, const Structure& structure) : graph_(graph), structure_(structure) {}

  /// Returns whether it is the first of its stream so far.
  bool add(const Failure& failure) { return firsts_.add(failure); }

  std::vector<Failure> known_failures() const { return firsts_.all(); }

  /// Those that are sure to fail the run.
  std::vector<Failure> sure_failures() const;

  std::optional<Failure> failure() const;

 private:
  bool feeds_one_head(StreamId stream) const;
  bool has_deadlines(StreamId stream) const;
  std::optional<Failure> cause_of(std::optional<Failure> failure) const;

  const Graph& graph_;
  const Structure& structure_;
  FirstFailures firsts_;
};

}  // namespace tagflow::detail
