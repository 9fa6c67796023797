#pragma once

#include <tagflow/media/video_reader.hpp>

#include <filesystem>
#include <optional>

#include "ffmpeg/objects.hpp"
#include "reading/input_file.hpp"

namespace tagflow::media::detail {

/// Finds out what kind of file `input` is, and reads its header. `input` must outlive the result.
/// `path` only tells whether raw video is to be expected, which has no signature.
Owned<AVFormatContext> open_container(InputFile& input, const std::filesystem::path& path,
                                      const std::optional<RawFormat>& raw);

}  // namespace tagflow::media::detail
