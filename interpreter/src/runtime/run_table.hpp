#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "protocol/header.hpp"
#include "runtime/active_run.hpp"
#include "transport/transport.hpp"

namespace tagflow::detail {

/// Finds the runs that a parcel is for. Ranks start a run at different times, so a parcel may be
/// early, and is then kept; one that is late is of no more use. Thread-safe.
class RunTable {
 public:
  using Runs = PooledVector<std::shared_ptr<ActiveRun>>;

  /// How many runs have been added, which is the next one's number.
  std::uint64_t started() const;

  /// Returns the parcels that came early for `run`.
  std::vector<Incoming> add(std::shared_ptr<ActiveRun> run);

  /// The caller must hold the run, so that it is not destroyed under the table's lock.
  void remove(std::uint64_t number);

  /// `header` is the one that `incoming` starts with.
  Runs recipients(const Header& header, const Incoming& incoming);

  Runs active() const;

 private:
  Runs active_from(std::uint64_t number) const;

  mutable std::mutex mutex_;
  std::uint64_t started_ = 0;
  std::map<std::uint64_t, std::shared_ptr<ActiveRun>> active_;
  std::multimap<std::uint64_t, Incoming> early_;
  /// Each holds for the run of its number and for all later ones.
  std::multimap<std::uint64_t, Incoming> departures_;
};

}  // namespace tagflow::detail
