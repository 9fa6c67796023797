#pragma once

#include <tagflow/graph/value.hpp>

#include "dataflow/match_store.hpp"
#include "dataflow/position.hpp"

namespace tagflow::detail {

/// The record that one firing of a scatter opens, on the rank where it fired.
///
/// Every token in it leads to its gather, even after a failure, so it needs no reference count:
/// the gather's firing frees it.
struct Context {
  /// Where the scatter fired, and where the gather will.
  Position parent;
  /// The scatter's input. It is kept so that parts may be views of it.
  Value whole;
  /// For the joins between scatter and gather, with a row for each index.
  MatchStore joins{};
  /// The gather is a join too, whose inputs are the indices. They lie in row 0 of `parts`.
  Join gather{};
  MatchStore parts{};
};

}  // namespace tagflow::detail
