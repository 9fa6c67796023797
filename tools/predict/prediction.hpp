#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "predict/machine_file.hpp"
#include "trace/model/age_range.hpp"
#include "trace/reading/trace_blocks.hpp"
#include "trace/reports/text.hpp"

namespace tagflow::predict {

struct Question {
  Size size{};
  MachineProfile profile{};
  /// How many times as fast some nodes are to be, by name.
  std::map<std::string, double> faster{};
  /// All runs and ages, unless these say otherwise.
  std::optional<std::size_t> run{};
  std::optional<trace::AgeRange> ages{};
};

struct Estimate {
  Size size{};
  /// Of the runs alone.
  double run_seconds = 0;
  /// With the launch, and what the process does outside its runs.
  double seconds = 0;
};

struct Prediction {
  /// The process as it was traced; its size is that of rank 0.
  Estimate traced{};
  Estimate asked{};
  /// What is asked, with no node faster; none if that is the same.
  std::optional<Estimate> unchanged{};
  /// With ever twice the ranks, or if one is asked for, twice the workers.
  std::vector<Estimate> curve{};
  /// The first size whose double gains less than a tenth; none if the curve ends before.
  std::optional<Size> flattens_at{};
  /// A replay knows nothing of devices, so the estimates may then be far off.
  bool has_device_work = false;
};

/// Throws Error if a run cannot be replayed, and UsageError on the name of no node.
Prediction answer(const trace::TraceBlocks& file, const Question& question);

std::string prediction_text(const Prediction& prediction);
trace::Json prediction_json(const Prediction& prediction);

}  // namespace tagflow::predict
