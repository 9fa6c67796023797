#pragma once

#include <memory>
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

/// Fires one filter, and holds it to its rates.
class RunningFilter {
 public:
  /// All must outlive it.
  RunningFilter(ActorId id, const Actor& actor, std::span<Tape> tapes, Mail& mail, Width width);

  /// Makes all the firings that its input and the mail allow. If one throws, so does this, and
  /// `progress` tells of those before it.
  void fire(Progress& progress);

 private:
  class CheckedBurst;

  BurstShape plan_burst(const Progress& progress) const;
  /// Returns false if the firing has to wait for more input.
  bool fire_burst(const BurstShape& shape, Progress& progress);
  void account_for(const CheckedBurst& burst, Progress& progress);

  ActorId id_;
  const FilterCode& code_;
  const Flow& taken_;
  const Flow& given_;
  Tape& input_;
  Tape& output_;
  Mail& mail_;
  FilterCode::Fire fire_;
  std::shared_ptr<void> function_;
  /// With a dynamic pop rate: how far the input must reach before another try is of use.
  Count awaited_ = 0;
};

}  // namespace tagflow::detail::filters
