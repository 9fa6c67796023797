#pragma once

// A port of a meta-pipeline is named by its stage and its own name: "blur.picture".

#include <tagflow/graph/tag.hpp>
#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace tagflow::opencl {

struct PipelineStage {
  FlowModel model;
  /// By default the model's.
  std::string name{};
  std::optional<Rank> rank{};
};

/// Feeds an input with an array of the same age.
struct Intermediate {
  /// An output or an entrance.
  std::string from;
  std::string to;
};

/// Feeds an input with initial values, and after that with the last item's array, if `from` names
/// an output or an entrance. Every cycle must pass through one.
struct InitOnce {
  std::string from{};
  std::string to;
  /// Of the initial array, from the stage's constants and its inputs that are not init-once. By
  /// default a row of `values`, or for one value the shape of the first such input.
  std::vector<Formula> shape{};
  /// All its elements, or one for all.
  std::vector<double> values{0};
};

/// Flow-models that feed each other, which `flow` makes a skeleton of. Each of their inputs is an
/// entrance, an intermediate port or an init-once port.
struct MetaPipeline {
  std::string name;
  std::vector<PipelineStage> stages{};
  /// The inputs that get an item's arrays, in order.
  std::vector<std::string> entrances{};
  std::vector<Intermediate> intermediates{};
  std::vector<InitOnce> init_once{};
  /// The outputs or entrances that make up its result, in order.
  std::vector<std::string> exits{};
  /// Whether the stages that have no `rank` are dealt out, in order, to the ranks that are fit for
  /// them. If not, and inside a farm or another concurrent body, each item passes all on one rank.
  bool spread = true;
  /// If it was loaded: all the files that rank 0 read for it.
  std::vector<std::filesystem::path> files{};
};

// Both throw Error if the pipeline does not fit together.
std::vector<ElementType> entrance_types(const MetaPipeline& pipeline);
std::vector<ElementType> exit_types(const MetaPipeline& pipeline);

}  // namespace tagflow::opencl
