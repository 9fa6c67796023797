#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

namespace tagflow {

/// What becomes of an age that misses its deadline.
enum class Strictness : std::uint8_t {
  /// It finishes, and is counted as late.
  soft,
  /// It is dropped, and the rest of its work is skipped.
  firm,
  /// It fails the run.
  hard,
};

/// Cuts a run's time into slots of one `period`, which are the same on every rank. The age of an
/// item that is captured on this clock is the number of its slot.
struct SharedClock {
  std::chrono::duration<double> period{};
};

/// How a live source keeps time.
struct Live {
  /// From an item's capture until its sinks are done with it.
  std::chrono::duration<double> deadline{};
  Strictness strictness = Strictness::soft;
  /// The time from one call of the source to the next. If unset, it is what the function's member
  /// `period()` gives. With neither, or with zero, the source paces itself.
  std::optional<std::chrono::duration<double>> period{};
  std::optional<SharedClock> clock{};
};

/// Programs or streams that have one claim on the workers of all ranks. Groups of the same name are
/// the same group.
struct Group {
  std::string name;
  /// The part of the total capacity that it is entitled to: above 0, and at most 1.
  double share = 0;
};

namespace detail {

// Each throws UsageError unless it is given what a run can keep to.
void check_time(const std::string& what, std::chrono::duration<double> time);
void check_timing(const Live& live);
void check_group(const Group& group);

}  // namespace detail
}  // namespace tagflow
