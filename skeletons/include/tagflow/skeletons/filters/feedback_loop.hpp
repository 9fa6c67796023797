#pragma once

#include <tagflow/skeletons/filters/filter_graph.hpp>
#include <tagflow/skeletons/filters/forwarding.hpp>
#include <tagflow/skeletons/filters/split_join.hpp>

#include <concepts>
#include <string>
#include <type_traits>
#include <vector>

namespace tagflow::filters {

/// A cycle. `join` merges the loop's input, its first branch, with what comes back, its second.
/// That goes through `body`. `split` deals the result to the loop's output, and second to
/// `way_back`. The joiner finds `initial_tokens` before anything has come back.
///
///     input ──► join ──► body ──► split ──► output
///                ▲                  │
///                └──── way_back ◄───┘
///
/// A loop with too few initial tokens is refused when it is started.
template <std::copy_constructible In, class Out, Splitter Split>
FilterGraph<In, Out> feedback_loop(const std::string& name, const RoundRobin& join,
                                   const FilterGraph<In, Out>& body, const Split& split,
                                   const FilterGraph<Out, In>& way_back,
                                   const std::vector<std::type_identity_t<In>>& initial_tokens) {
  using namespace detail::filters;
  return FilterGraph<In, Out>(describe_feedback_loop(name, join.weights, body.description(),
                                                     weights_of<Out>(split), way_back.description(),
                                                     raw_copy_of(initial_tokens)));
}

}  // namespace tagflow::filters
