#include "writing/container.hpp"

extern "C" {
#include <libavutil/avstring.h>
}
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "file_descriptor.hpp"

namespace tagflow::media::detail {
namespace {

// Each codec is built into libavcodec, and takes frames of any size.
constexpr std::array<Container, 5> containers{{
    // extension, muxer, codec, holds_jpeg, needs_seeking, has_index, pacing
    {".avi", "avi", AV_CODEC_ID_MJPEG, true, false, true, Pacing::empty_packets},
    {".mkv", "matroska", AV_CODEC_ID_FFV1, true, false, true, Pacing::timestamps},
    {".mov", "mov", AV_CODEC_ID_MJPEG, true, true, true, Pacing::timestamps},
    {".mjpeg", "mjpeg", AV_CODEC_ID_MJPEG, true, false, false, Pacing::repeats},
    {".y4m", "yuv4mpegpipe", AV_CODEC_ID_WRAPPED_AVFRAME, false, false, false, Pacing::repeats},
}};

std::string extension_of(const std::filesystem::path& path, FrameKind kind) {
  if (is_standard_stream(path)) {
    return kind == FrameKind::jpeg ? ".mjpeg" : ".y4m";
  }
  return path.extension().string();
}

}  // namespace

const Container& choose_container(const std::filesystem::path& path, FrameKind kind) {
  const std::string extension = extension_of(path, kind);
  std::vector<std::string_view> choices;
  for (const Container& container : containers) {
    if (kind == FrameKind::jpeg && !container.holds_jpeg) {
      continue;
    }
    if (av_strcasecmp(extension.c_str(), container.extension) == 0) {
      return container;
    }
    choices.emplace_back(container.extension);
  }
  throw std::runtime_error(fmt::format("its name must end in one of {}", fmt::join(choices, ", ")));
}

}  // namespace tagflow::media::detail
