#pragma once

#include <optional>
#include <vector>

#include "flow/job.hpp"

namespace tagflow::flow_app {

/// What became of a job.
struct Summary {
  Report report;
  InputFacts facts;
  /// Empty if nothing was checked.
  std::optional<Deviation> deviation;
  std::vector<NamedFile> written;
};

/// All ranks call it, and rank 0 prints: to standard output, unless that has got results.
void print_summary(Runtime& runtime, const Arguments& arguments, const Job& job,
                   const Summary& summary);

}  // namespace tagflow::flow_app
