#pragma once

// What the ranks must do together for flow-models. All of them make each call, as they start runs,
// and all get the same result or the same Error.

#include <tagflow/interpreter/runtime.hpp>
#include <tagflow/skeletons/opencl/device_info.hpp>
#include <tagflow/skeletons/opencl/flow_model.hpp>
#include <tagflow/skeletons/opencl/meta_pipeline.hpp>

#include <filesystem>
#include <vector>

namespace tagflow::opencl {

/// By rank.
std::vector<RankDevices> list_devices(Runtime& runtime);

/// Only rank 0 reads its `file`, and any that this names.
FlowModel load_flow_model(Runtime& runtime, const std::filesystem::path& file);

/// The same. A flow-model's file will do too: it gives a pipeline of one stage that is not spread,
/// with its inputs for entrances and its outputs for exits.
MetaPipeline load_meta_pipeline(Runtime& runtime, const std::filesystem::path& file);

}  // namespace tagflow::opencl
