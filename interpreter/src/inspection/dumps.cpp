#include "inspection/dumps.hpp"

#include <tuple>
#include <utility>

namespace tagflow::detail {

void Dumps::keep(Specimen specimen, bool is_recovered) {
  const auto order = [](const Specimen& one) { return std::tie(one.tag.age, one.node, one.tag); };
  const std::optional<StreamId> stream =
      is_recovered ? std::nullopt : std::optional(layout_.links(specimen.node).input_stream);
  const std::scoped_lock lock(mutex_);
  if (!firsts_.contains(stream) || order(specimen) < order(firsts_[stream])) {
    firsts_[stream] = std::move(specimen);
  }
}

std::vector<Dump> Dumps::all() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Dump> dumps;
  dumps.reserve(firsts_.size());
  for (const auto& [stream, specimen] : firsts_) {
    dumps.push_back({specimen, !stream});
  }
  return dumps;
}

std::optional<Specimen> Dumps::choose(const Outcome& outcome) const {
  const std::optional<Failure>& failure = outcome.failure;
  const std::scoped_lock lock(mutex_);
  const auto first = firsts_.find(failure ? std::optional(failure->stream) : std::nullopt);
  if (first == firsts_.end()) {
    return std::nullopt;
  }
  const Specimen& specimen = first->second;
  const bool fits =
      !failure || (specimen.node == failure->node && specimen.tag.age == failure->age);
  return fits ? std::optional(specimen) : std::nullopt;
}

}  // namespace tagflow::detail
