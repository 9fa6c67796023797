#pragma once

#include "dataflow/firing/invocation.hpp"
#include "groups/meter.hpp"

namespace tagflow::detail {

/// Measures for how long one instruction holds its worker, and has it count as a job meanwhile.
///
/// A source or sink that blocks is replaced by a standby. So only its processor time is measured,
/// and it is no job once it has started.
class Stopwatch {
 public:
  Stopwatch(const CallSetting& setting, const FiringHost& host, NodeId node)
      : setting_(setting),
        host_(host),
        node_(node),
        may_block_(setting.layout.plan(node).may_block) {
    if (may_block_) {
      count_job(-1);
    }
    total_ -= read();
  }

  /// Returns the time so far.
  Clock::duration stop() {
    if (!may_block_) {
      count_job(-1);
    }
    return total_ += read();
  }

  /// While it lives, the kernel waits, and its worker is free for others.
  class Break {
   public:
    /// `stopwatch` may be null.
    explicit Break(Stopwatch* stopwatch) : stopwatch_(stopwatch) {
      if (stopwatch_ != nullptr) {
        stopwatch_->stop();
      }
    }
    Break(const Break&) = delete;
    Break& operator=(const Break&) = delete;
    ~Break() {
      if (stopwatch_ != nullptr) {
        stopwatch_->resume();
      }
    }

   private:
    Stopwatch* stopwatch_;
  };

 private:
  void resume() {
    if (!may_block_) {
      count_job(1);
    }
    total_ -= read();
  }

  void count_job(int change) const {
    if (setting_.meter != nullptr) {
      setting_.meter->count_jobs(node_, change);
    }
  }

  Clock::duration read() const {
    return may_block_ ? host_.processor_time() : setting_.now().time_since_epoch();
  }

  const CallSetting& setting_;
  const FiringHost& host_;
  NodeId node_;
  bool may_block_;
  Clock::duration total_{};
};

}  // namespace tagflow::detail
