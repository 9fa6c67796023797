#pragma once

#include <tagflow/graph/structure.hpp>

#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "protocol/failure.hpp"

namespace tagflow::detail {

/// Each stream's first failure at an age, and apart from that its first of any other kind: the one
/// may turn out not to count, and must not hide the other. Not thread-safe.
class FirstFailures {
 public:
  /// Returns whether `failure` is kept.
  bool add(const Failure& failure) {
    return keep_first(firsts_[{failure.stream, failure.phase == Failure::Phase::running}], failure);
  }

  /// Null if the stream has had none at an age.
  const Failure* at_an_age(StreamId stream) const {
    const auto found = firsts_.find({stream, true});
    if (found == firsts_.end()) {
      return nullptr;
    }
    const std::optional<Failure>& first = found->second;
    return first ? &*first : nullptr;
  }

  std::vector<Failure> all() const {
    std::vector<Failure> failures;
    for (const auto& [key, first] : firsts_) {
      if (first) {
        failures.push_back(*first);
      }
    }
    return failures;
  }

 private:
  std::map<std::pair<StreamId, bool>, std::optional<Failure>> firsts_;
};

}  // namespace tagflow::detail
