#pragma once

#include <memory>
#include <string>
#include <vector>

#include "flow/files/array_files.hpp"
#include "flow/files/file_names.hpp"

namespace tagflow::flow_app {

/// Writes text or sound, or else the bare elements. Text gets one of `titles` before each plane, as
/// far as they go. `facts` must outlive the writer.
std::unique_ptr<ArrayWriter> number_writer(const NamedFile& file, InputFacts& facts,
                                           std::vector<std::string> titles);

}  // namespace tagflow::flow_app
