#pragma once

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "dataflow/layout.hpp"
#include "protocol/messages.hpp"

namespace tagflow::detail {

/// Keeps the inputs of those calls that may turn out to be the run's first failure. Rank 0's gets
/// those of all ranks with their tallies. Thread-safe.
class Dumps {
 public:
  explicit Dumps(const Layout& layout) : layout_(layout) {}

  void keep(Specimen specimen, bool is_recovered);
  std::vector<Dump> all() const;

  /// That of the run's failure; or if it has none, of the first that was recovered from.
  std::optional<Specimen> choose(const Outcome& outcome) const;

 private:
  const Layout& layout_;
  mutable std::mutex mutex_;
  /// By stream, and under no stream for all that were recovered from.
  std::map<std::optional<StreamId>, Specimen> firsts_;
};

}  // namespace tagflow::detail
