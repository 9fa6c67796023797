#pragma once

#include <tagflow/skeletons/opencl/meta_pipeline.hpp>

#include <compare>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

namespace tagflow::opencl::detail {

/// Where arrays come from: an output of a stage, or with no stage, an entrance.
struct Tap {
  std::optional<std::size_t> stage{};
  std::size_t port = 0;

  auto operator<=>(const Tap&) const = default;
};

/// What one input gets: its `tap`'s array of the same age, unless it is init-once.
struct Feed {
  std::optional<Tap> tap{};
  const InitOnce* init_once = nullptr;
};

struct WiredStage {
  std::string name;
  const PipelineStage* given = nullptr;
  /// By input.
  std::vector<Feed> feeds{};
};

/// How the ports of a meta-pipeline are connected. It refers to that.
struct Wiring {
  std::vector<WiredStage> stages{};
  /// Each stage comes after those that feed its intermediate ports.
  std::vector<std::size_t> order{};
  std::vector<Tap> exit_taps{};
  // Under their full names.
  std::vector<InputPort> entrances{};
  std::vector<InputPort> exits{};
};

/// Throws Error unless each input is fed once, with the right type, and no cycle can deadlock.
Wiring wire(const MetaPipeline& pipeline);

}  // namespace tagflow::opencl::detail
