#pragma once

#include <optional>

#include "arrays/closures.hpp"
#include "arrays/lines.hpp"
#include "arrays/presence.hpp"
#include "arrays/system_plan.hpp"
#include "protocol/failure.hpp"

namespace tagflow::detail {

/// What one store has claimed in one sweep.
struct Claim {
  const StorePlan* store = nullptr;
  Ages sweep{};
  Region claimed{};
};

struct GenerationRecord {
  /// It is complete once `is_measured`.
  Measure contents{};
  PooledVector<Claim> claims{};
  Marks marks{};
  /// If not, the record only holds voids, and to readers there is no such generation.
  bool is_founded = false;
  bool is_admitted = false;
  bool is_measured = false;
  /// A double store, which counts only once the generation is admitted.
  std::optional<Failure> fault{};
  /// What its admission or its seal waits for.
  std::optional<AgedNode> awaited{};
};

struct SweepRecord {
  /// The instances whose fetches are met. Each of these sets holds the next, but for a rank's
  /// report that has overtaken another's.
  Region enabled{};
  /// Only if it takes turns.
  Region permitted{};
  Region done{};
  /// It has no instances but those that are enabled.
  bool is_complete = false;
  /// By store.
  PooledVector<Marks> marks{};
  std::uint64_t bytes = 0;
  bool is_last = false;
  /// It stays open for good, so that nothing takes what it has stored for all.
  bool has_failed = false;
  /// What its turn or its closing waits for.
  std::optional<AgedNode> awaited{};
};

inline bool has_work(const SweepRecord& sweep) {
  return !sweep.enabled.empty() && sweep.enabled != sweep.done &&
         !(sweep.enabled - sweep.done).empty();
}

inline bool is_visible(const GenerationRecord& generation) {
  return generation.is_founded && generation.is_admitted;
}

inline const Measure* measure_of(const GenerationRecord& generation) {
  return generation.is_measured ? &generation.contents : nullptr;
}

/// What the tracker knows. A sweep has a record from the first sign of it until it is closed, and a
/// generation until it is closed and unread.
struct Census {
  const SystemPlan& plan;
  Lines lines{plan};
  Closures closures{plan};
  AgedMap<SweepRecord> sweeps{};
  AgedMap<GenerationRecord> generations{};
};

/// Null unless readers see it.
inline const GenerationRecord* find_visible(const Census& census, const AgedNode& generation) {
  const GenerationRecord* record = find_in(census.generations, generation);
  return record != nullptr && is_visible(*record) ? record : nullptr;
}

}  // namespace tagflow::detail
