#pragma once

#include <tagflow/skeletons/opencl/element.hpp>

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

namespace tagflow::flow_app {

enum class FileKind : std::uint8_t { raw, text, sound, picture, video };

/// A file on the command line, or a standard stream for `-`.
struct NamedFile {
  std::filesystem::path path;
  /// Empty if neither a flag nor the name tells.
  std::optional<FileKind> kind;
};

/// Of the `given` kind, or else of the one that its name tells.
NamedFile named_file(const std::filesystem::path& path, std::optional<FileKind> given = {});

/// The same, for a file that is otherwise taken to be raw. Throws UsageError if its name suggests
/// another format.
NamedFile data_file(const std::filesystem::path& path, std::optional<FileKind> given);

/// A picture if it has such a name, and otherwise a video.
NamedFile pixel_file(const std::filesystem::path& path);

bool holds_pixels(const NamedFile& file);

/// What a name such as "signal.f32" or "mask.u8" says of the elements.
std::optional<opencl::ElementType> element_type_by_name(const std::filesystem::path& path);

/// Throws UsageError if an output is an input or another output, or has a name that its kind is not
/// written under. Call it on the rank that opens them.
void check_names(const std::vector<std::filesystem::path>& inputs,
                 const std::vector<NamedFile>& outputs);

}  // namespace tagflow::flow_app
