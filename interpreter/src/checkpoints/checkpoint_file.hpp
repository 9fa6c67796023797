#pragma once

#include <atomic>
#include <cstdint>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "checkpoints/checkpoint_store.hpp"
#include "storage/lock_file.hpp"

namespace tagflow::detail {

/// A runtime's checkpoint on rank 0, with all its runs. It is written on a thread of its own.
/// Thread-safe.
class CheckpointFile {
 public:
  /// Reads the file, if there is one. Throws Error, and leaves it as it is, if it is damaged or in
  /// use, or was made with another `identity`.
  CheckpointFile(std::string path, const std::string& identity, Clock::duration period);
  CheckpointFile(const CheckpointFile&) = delete;
  CheckpointFile& operator=(const CheckpointFile&) = delete;

  /// Removes the file if the job is done: every run has completed, and no exception is leaving the
  /// program. Otherwise stores the runs that have completed since the last write.
  ~CheckpointFile();

  /// Call it before the first run.
  Checkpoint contents() const { return contents_; }

  /// The job is not done, whatever its checkpointed runs say.
  void hold() noexcept { is_held_ = true; }

  /// For the next run. It must not outlive this.
  std::shared_ptr<CheckpointStore> begin_run();

 private:
  class RunStore;

  void keep(std::uint64_t number, SavedRun run);
  void complete(std::uint64_t number, SavedRun run);
  void begin_write();
  /// Returns whether no write is under way any more.
  bool await_write(Clock::duration patience);

  std::string path_;
  Clock::duration period_;
  std::unique_ptr<LockFile> lock_;
  std::atomic<bool> is_held_ = false;
  int exceptions_at_start_ = std::uncaught_exceptions();

  std::mutex mutex_;
  Checkpoint contents_;
  bool is_written_ = true;
  Clock::time_point last_write_ = Clock::now();
  std::uint64_t runs_begun_ = 0;
  std::uint64_t runs_completed_ = 0;
  std::future<void> writing_;
  std::optional<std::string> failure_;
};

}  // namespace tagflow::detail
