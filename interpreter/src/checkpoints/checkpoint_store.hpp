#pragma once

#include <memory>
#include <optional>
#include <string>

#include "checkpoints/saved_run.hpp"
#include "clock.hpp"

namespace tagflow::detail {

/// Where one run's checkpoints go. One thread at a time.
class CheckpointStore {
 public:
  CheckpointStore() = default;
  CheckpointStore(const CheckpointStore&) = delete;
  CheckpointStore& operator=(const CheckpointStore&) = delete;
  virtual ~CheckpointStore() = default;

  /// Begins to store `run` in place of the last one.
  virtual void keep(SavedRun run) = 0;
  /// The run has come to its natural end. That need only be stored if a later run is.
  virtual void complete(SavedRun run) = 0;

  virtual bool is_busy() = 0;
  virtual void wait() = 0;
  /// A message, once anything could not be stored.
  virtual std::optional<std::string> failure() = 0;
};

/// All ranks must agree, but for the store and the contents of arrays.
struct CheckpointSetting {
  Clock::duration period{};
  /// Empty unless the run is resumed.
  Snapshots resumed{};
  /// On rank 0.
  std::shared_ptr<CheckpointStore> store{};
};

}  // namespace tagflow::detail
