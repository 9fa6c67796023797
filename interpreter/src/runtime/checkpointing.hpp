#pragma once

#include <tagflow/graph/graph.hpp>

#include <cstdint>
#include <memory>

#include "checkpoints/checkpoint_file.hpp"
#include "runtime/settings.hpp"

namespace tagflow::detail {

/// A runtime's side of the `checkpoint` option, on any rank. Not thread-safe.
class Checkpointing {
 public:
  /// Collective. Rank 0 reads the file, and gives the others what they need of it. Throws the same
  /// Error on every rank.
  Checkpointing(const Settings& settings, Transport& transport);

  /// For the next run; null if that is not to be checkpointed. Throws Error if the checkpoint is of
  /// another graph.
  std::shared_ptr<const CheckpointSetting> begin_run(const Graph& graph);

  /// Keeps the file, though all its runs may have completed.
  void hold();

 private:
  const Settings& settings_;
  /// On rank 0.
  std::unique_ptr<CheckpointFile> file_;
  /// The runs that have not begun yet.
  Checkpoint saved_;
  std::uint64_t runs_begun_ = 0;
};

}  // namespace tagflow::detail
