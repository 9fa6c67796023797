#pragma once

// The format of docs/flow-models.md. Failures are std::runtime_errors that name a file and a line.

#include <tagflow/skeletons/opencl/meta_pipeline.hpp>

#include <filesystem>

#include "files/texts.hpp"

namespace tagflow::opencl::detail {

FlowModel read_flow_model(const std::filesystem::path& file, const TextSource& texts);
MetaPipeline read_meta_pipeline(const std::filesystem::path& file, const TextSource& texts);

}  // namespace tagflow::opencl::detail
