#include "protocol/verdict.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace tagflow::detail {

bool Verdict::feeds_one_head(StreamId stream) const {
  if (is_in_system(graph_[structure_.streams[stream].head])) {
    return false;
  }
  const std::vector<Port>& readers = structure_.streams[stream].readers;
  const NodeId reader = readers.front().node;
  return !is_sink(graph_[reader]) &&
         std::ranges::count(readers, reader, &Port::node) == std::ssize(readers);
}

bool Verdict::has_deadlines(StreamId stream) const {
  const auto is_race_in_stream = [&](NodeId node) {
    return graph_[node].budget && structure_.nodes[node].input_stream == stream;
  };
  return structure_.streams[stream].timeliness ||
         std::ranges::any_of(graph_.ids(), is_race_in_stream);
}

std::vector<Failure> Verdict::sure_failures() const {
  std::vector<Failure> failures = firsts_.all();
  std::erase_if(failures, [this](const Failure& failure) {
    return failure.phase == Failure::Phase::running && feeds_one_head(failure.stream) &&
           !has_deadlines(failure.stream);
  });
  return failures;
}

std::optional<Failure> Verdict::failure() const {
  std::vector<Failure> candidates = sure_failures();
  // Ages that were numbered anew cannot be compared with the old ones. But on the way to one sink,
  // the later stream holds only what came before a failure in the earlier one.
  std::ranges::sort(candidates, {}, [this](const Failure& failure) {
    const auto lateness =
        static_cast<std::ptrdiff_t>(structure_.streams[failure.stream].renumberings);
    return std::tuple(failure.phase, -lateness, failure.age, failure.node);
  });
  for (const Failure& candidate : candidates) {
    if (std::optional<Failure> cause = cause_of(candidate)) {
      return cause;
    }
  }
  return std::nullopt;
}

std::optional<Failure> Verdict::cause_of(std::optional<Failure> failure) const {
  while (failure && failure->is_echo) {
    const Node& head = graph_[failure->node];
    failure.reset();
    // Only an inlet's first input is from another stream.
    for (const Input& input :
         std::span(head.inputs).first(is_in_system(head) ? 1 : head.inputs.size())) {
      if (const Failure* cause =
              firsts_.at_an_age(structure_.nodes[input.producer.node].output_stream)) {
        keep_first(failure, *cause);
      }
    }
  }
  return failure;
}

}  // namespace tagflow::detail
