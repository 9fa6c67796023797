#pragma once

#include <memory>

#include "flow/files/array_files.hpp"
#include "flow/files/file_names.hpp"

namespace tagflow::flow_app {

/// Writes arrays of one to four planes as a picture or a video. Levels go from 0 to 255, or to
/// 65535 in `std::uint16_t`.
std::unique_ptr<ArrayWriter> picture_writer(const NamedFile& file, const InputFacts& facts);

}  // namespace tagflow::flow_app
