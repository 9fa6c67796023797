#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "filters/compiling/network.hpp"
#include "filters/running/mail.hpp"
#include "filters/running/tape.hpp"
#include "filters/running/width.hpp"

namespace tagflow::detail::filters {

/// How far an actor has come.
struct Progress {
  Count firings = 0;
  /// For a filter: the position of its next input.
  Count popped = 0;
};

/// Dynamic rates can let a tape grow without bound.
inline constexpr std::size_t most_mebibytes_waiting = 256;

/// Whether more input will come before anyone looks at the outputs.
enum class Supply : std::uint8_t { goes_on, pauses };

/// Fires one filter, and holds it to its rates.
class RunningFilter {
 public:
  /// All must outlive it.
  RunningFilter(ActorId id, const Actor& actor, std::span<Tape> tapes, Mail& mail, Width width);

  /// Makes all the firings that its input and the mail allow. If one throws, so does this, and
  /// `progress` tells of those before it.
  void fire(Progress& progress, Supply supply);

  // These are about the user's function, as a Kernel's are. Between two calls of `fire`, all else
  // here only saves time or guards against endless loops.
  std::uint64_t identity() const;
  void save(ParcelWriter& writer) const;
  void restore(ParcelReader& reader);

 private:
  class CheckedBurst;

  /// What a filter with a dynamic pop rate goes back to when a firing has run out of input.
  struct Fallback {
    Progress progress;
    Count pushed = 0;
    std::shared_ptr<void> function;
  };

  BurstShape plan_burst(const Progress& progress) const;
  bool may_run_out(const BurstShape& shape) const;
  bool needs_new_fallback(const BurstShape& shape, const Progress& progress) const;
  Fallback make_fallback(const Progress& progress) const;
  void go_back(Fallback fallback, Count wanted, Progress& progress);
  /// If the firing has run out of input, returns how many items it has asked for.
  std::optional<Count> fire_burst(BurstShape shape, Progress& progress);
  void account_for(const CheckedBurst& burst, Progress& progress);
  void check_that_it_pops(const CheckedBurst& burst);

  ActorId id_;
  const FilterCode& code_;
  const Flow& taken_;
  const Flow& given_;
  Tape& input_;
  Tape& output_;
  Mail& mail_;
  FilterCode::Fire fire_;
  std::shared_ptr<void> function_;

  // For a dynamic pop rate.
  /// How far the input must reach before another try is of use.
  Count awaited_ = 0;
  Count last_pop_ = 0;
  /// The last firing that has run out.
  Count short_firing_ = 0;
  /// The firings whose messages have been posted. Some may be made again.
  Count posted_ = 0;
  Count pushed_since_pop_ = 0;
};

}  // namespace tagflow::detail::filters
