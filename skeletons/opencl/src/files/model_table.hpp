#pragma once

#include <tagflow/skeletons/opencl/flow_model.hpp>

#include <string>
#include <vector>

#include "files/entry.hpp"
#include "files/texts.hpp"

namespace tagflow::opencl::detail {

/// From a whole file's table, or one inside a meta-pipeline's.
FlowModel model_from(const Entry& table, const std::string& default_name, const TextSource& texts);

std::vector<double> numbers_from(const Entry& list);

/// The file that `name` holds the name of, which counts from the folder of its own.
std::filesystem::path path_from(const Entry& name);

}  // namespace tagflow::opencl::detail
