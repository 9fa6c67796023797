#pragma once

#include <filesystem>

namespace tagflow::media::detail {

/// Whether `path` is a V4L2 device, such as /dev/video0, or a link to one. A VideoReader takes it
/// for a camera. Nothing is opened, so the device may yet be busy, or capture no video.
bool is_camera(const std::filesystem::path& path) noexcept;

}  // namespace tagflow::media::detail
