#pragma once

#include <tagflow/interpreter/keepers.hpp>
#include <tagflow/interpreter/runtime.hpp>
#include <tagflow/skeletons/stream/step.hpp>

#include <optional>
#include <utility>

namespace tagflow {
namespace detail {

template <class Out>
Bare<Out> run_for_result(Runtime& runtime, Graph graph, Wire<Out> output) {
  Value result;
  keep_on_every_rank(graph, output.producer, runtime.ranks(), result);
  graph.exempt_from_checkpoints();
  runtime.run(BuiltGraph{std::move(graph)});
  if (!result.has_value()) {
    throw CancelledError();
  }
  return result.take<Out>();
}

}  // namespace detail

/// Applies `skeleton` to rank 0's `input`, and returns the result on every rank. All ranks must
/// call it. Throws the run's Error, or CancelledError if a signal came first. On several ranks the
/// result must be sendable.
template <class Body, class Input>
auto call(Runtime& runtime, Body skeleton, Input input) {
  detail::Graph graph;
  auto once = [item = std::optional<Input>(std::in_place, std::move(input))]() mutable {
    return std::exchange(item, std::nullopt);
  };
  const auto given = detail::lower<detail::whole_program>(source("input", std::move(once)), graph,
                                                          detail::Wire<detail::BeforeSource>());
  const auto output = detail::lower<detail::one_for_one(detail::whole_program)>(
      detail::as_skeleton(std::move(skeleton)), graph, given);
  return detail::run_for_result(runtime, std::move(graph), output);
}

}  // namespace tagflow
