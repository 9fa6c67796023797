#pragma once

// What the user is told of all that an output does not keep of its input.

#include <tagflow/media/video_reader.hpp>

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tagflow::flags {

/// On the sound and the interlacing of the video that was opened as `path`.
std::vector<std::string> remarks_on_input(const std::filesystem::path& path,
                                          const media::VideoReader& reader);

/// On what a file of this name cannot tell about frames of `format`.
std::vector<std::string> remarks_on_output(const std::filesystem::path& path,
                                           const media::VideoFormat& format);

/// On standard error. Call it on one rank only.
void print_remarks(std::string_view program, const std::vector<std::string>& remarks);

}  // namespace tagflow::flags
