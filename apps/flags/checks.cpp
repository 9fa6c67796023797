#include "flags/checks.hpp"

#include <fmt/core.h>
#include <strings.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/media/picture.hpp>

#include <algorithm>
#include <cstdlib>
#include <exception>
#include <system_error>
#include <utility>

namespace tagflow::flags {
namespace {

std::filesystem::path file_behind(const std::filesystem::path& name, const char* standard_stream) {
  return name == "-" ? standard_stream : name;
}

bool is_same_file(const std::filesystem::path& left, const std::filesystem::path& right) {
  std::error_code either_is_missing;
  return std::filesystem::equivalent(left, right, either_is_missing);
}

}  // namespace

bool has_extension(const std::filesystem::path& name,
                   std::initializer_list<const char*> extensions) {
  return std::ranges::any_of(extensions, [&name](const char* extension) {
    return ::strcasecmp(name.extension().c_str(), extension) == 0;
  });
}

bool has_video_name(const std::filesystem::path& name) {
  return has_extension(
      name, {".264",  ".265", ".3gp",   ".avi",  ".flv",  ".gif", ".h264", ".h265", ".hevc", ".ivf",
             ".m2ts", ".m4v", ".mjpeg", ".mjpg", ".mkv",  ".mov", ".mp4",  ".mpeg", ".mpg",  ".mts",
             ".mxf",  ".ogv", ".ts",    ".vob",  ".webm", ".wmv", ".y4m",  ".yuv"});
}

Check between(double least, double most) {
  return [least, most](const std::string& text) {
    char* end = nullptr;
    const double value = std::strtod(text.c_str(), &end);
    const bool fits = !text.empty() && *end == '\0' && value >= least && value <= most;
    return fits ? "" : fmt::format("must be a number from {} to {}, not {}", least, most, text);
  };
}

Check passes(std::function<void(const std::string&)> attempt) {
  return [attempt = std::move(attempt)](const std::string& text) -> std::string {
    try {
      attempt(text);
      return "";
    } catch (const std::exception& error) {
      return error.what();
    }
  };
}

void check_usage(const std::function<void()>& check) {
  try {
    check();
  } catch (const std::runtime_error& error) {
    throw UsageError(error.what());
  }
}

Check names_text_file() {
  return [](const std::string& name) -> std::string {
    if (name.empty()) {
      return "the name is empty";
    }
    const bool is_for_pixels = media::has_picture_name(name) || has_video_name(name);
    return is_for_pixels ? "it gets text; use --draw for a picture or a video" : "";
  };
}

void refuse_to_overwrite(const std::filesystem::path& output, const std::filesystem::path& input) {
  if (is_same_file(file_behind(output, "/dev/stdout"), file_behind(input, "/dev/stdin"))) {
    throw UsageError(
        fmt::format(R"("{}" is the same file as the input; choose another name for the output)",
                    output.string()));
  }
}

void refuse_to_share(const std::filesystem::path& output, const std::filesystem::path& other) {
  const auto in_full = [](const std::filesystem::path& name) {
    return std::filesystem::absolute(file_behind(name, "/dev/stdout")).lexically_normal();
  };
  if (!output.empty() && !other.empty() &&
      (in_full(output) == in_full(other) || is_same_file(output, other))) {
    throw UsageError(fmt::format(R"("{}" is named for two outputs)", output.string()));
  }
}

}  // namespace tagflow::flags
