#pragma once

#include <tagflow/interpreter/options.hpp>

#include "dataflow/advance.hpp"
#include "runtime/progress_text.hpp"

namespace tagflow::detail {

/// Shows one run's progress on standard error, no more often than a reader wants it.
class ProgressDisplay {
 public:
  explicit ProgressDisplay(Progress style);

  bool is_due(Seconds elapsed) const { return style_ != Progress::off && elapsed >= next_time_; }
  void show(const Advance& advance, Seconds elapsed);

  /// Shows the final count, and leaves the cursor on a fresh line.
  void finish(const Advance& advance, Seconds elapsed);

  /// Removes the bar of a failed run, whose count includes the ages that were discarded.
  void abandon() const;

 private:
  Progress style_;
  Seconds next_time_;
};

}  // namespace tagflow::detail
