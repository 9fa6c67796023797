#pragma once

#include <optional>

#include "trace/traffic_log.hpp"

namespace tagflow::detail {

/// Records the times in which a head has lacked nothing but credit. Not thread-safe.
class CreditTrace {
 public:
  /// `log` is null unless the run is traced.
  CreditTrace(TrafficLog* log, NodeId head) : log_(log), head_(head) {}

  bool is_on() const noexcept { return log_ != nullptr; }

  /// `shortage` is why the head cannot open `age` now, if it only waits for credit.
  void note(std::optional<Shortage> shortage, Age age) {
    if (shortage == shortage_) {
      return;
    }
    if (shortage_) {
      log_->add_credit_wait(head_, *shortage_, age, since_);
    }
    shortage_ = shortage;
    if (shortage_) {
      since_ = log_->now();
    }
  }

 private:
  TrafficLog* log_;
  NodeId head_;
  std::optional<Shortage> shortage_;
  TraceTime since_ = 0;
};

}  // namespace tagflow::detail
