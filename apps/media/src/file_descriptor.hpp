#pragma once

#include <tagflow/graph/open_file.hpp>

#include <cstdint>

namespace tagflow::media::detail {

using tagflow::detail::FileDescriptor;
using tagflow::detail::input_name;
using tagflow::detail::is_standard_stream;
using tagflow::detail::ReadMark;

/// Seeks as an AVIOContext's callback must: returns the new position, or FFmpeg's error code.
std::int64_t seek_in(const FileDescriptor& file, std::int64_t offset, int whence) noexcept;

}  // namespace tagflow::media::detail
