#pragma once

#include <string>
#include <vector>

#include "trace/analysis/load.hpp"
#include "trace/analysis/path.hpp"
#include "trace/reports/text.hpp"

namespace tagflow::trace {

/// The summary's parts about devices. The text is empty if the run has used none.
std::string devices_text(const TracedRun& run, const Load& load);
Json devices_json(const TracedRun& run, const Load& load);

/// The commands of one age that have the same device, node, action and subject.
struct FoldedCommands {
  DeviceCommand first{};
  /// That of the last.
  Time end = 0;
  CommandSum sum{};
};

/// By start. Where `journey` passes a stream at another age than `age`, it is that one's work.
std::vector<FoldedCommands> device_work_of_age(const TracedRun& run, Age age, const Path& journey);

/// Empty if `work` is.
std::string device_work_text(const TracedRun& run, const std::vector<FoldedCommands>& work);
Json device_work_json(const TracedRun& run, const std::vector<FoldedCommands>& work);

/// What JSON calls the amount of such a command.
inline const char* unit_of(DeviceAction action) {
  return action == DeviceAction::launch ? "work_items" : "bytes";
}

}  // namespace tagflow::trace
