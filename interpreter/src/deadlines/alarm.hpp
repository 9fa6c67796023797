#pragma once

#include "dataflow/effects.hpp"
#include "deadlines/run_clock.hpp"

namespace tagflow::detail {

/// Has the driver ring, but does not ask again for a time that an earlier ring will see to.
/// Not thread-safe.
class Alarm {
 public:
  explicit Alarm(const RunClock& clock) : clock_(clock) {}

  /// To be called again after every ring, for as long as `time` is still of interest.
  void set(Clock::time_point time, Effects& effects) {
    if (time != never && (time < asked_ || asked_ <= clock_.now())) {
      asked_ = time;
      effects.alarms.push_back(clock_.to_local(time));
    }
  }

 private:
  const RunClock& clock_;
  Clock::time_point asked_ = never;
};

}  // namespace tagflow::detail
