#include "flags/input_flags.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <tagflow/graph/error.hpp>
#include <tagflow/media/picture.hpp>

#include <charconv>
#include <cmath>
#include <optional>
#include <string>
#include <utility>

#include "flags/checks.hpp"

namespace tagflow::flags {
namespace {

constexpr const char* input_group = "Input";

/// Zero unless all of `text` is one.
int whole_number_in(const std::string& text) {
  int number = 0;
  const char* end = text.data() + text.size();
  return std::from_chars(text.data(), end, number).ptr == end ? number : 0;
}

/// The whole numbers on both sides of `separator`, if both are positive.
std::optional<std::pair<int, int>> pair_in(const std::string& text, char separator) {
  const std::size_t middle = text.find(separator);
  if (middle == std::string::npos) {
    return std::nullopt;
  }
  const std::pair numbers(whole_number_in(text.substr(0, middle)),
                          whole_number_in(text.substr(middle + 1)));
  return numbers.first > 0 && numbers.second > 0 ? std::optional(numbers) : std::nullopt;
}

media::Rational frame_rate_in(const std::string& text) {
  if (const auto ratio = pair_in(text, '/')) {
    return {ratio->first, ratio->second};
  }
  if (!between(0.001, 1e6)(text).empty()) {
    throw CLI::ValidationError("--fps", "must be such as 25, 12.5 or 30000/1001, not " + text);
  }
  return {static_cast<int>(std::lround(std::stod(text) * 1000)), 1000};
}

media::RawFormat& raw_format_in(media::ReadOptions& options) {
  return options.raw ? *options.raw : options.raw.emplace();
}

void declare_size(CLI::App& command, media::ReadOptions& options) {
  const auto set_size = [&options](const std::string& text) {
    const auto size = pair_in(text, 'x');
    if (!size) {
      throw CLI::ValidationError("--size", "must be WxH, as in 352x288, not " + text);
    }
    raw_format_in(options).width = size->first;
    raw_format_in(options).height = size->second;
  };
  command.add_option_function<std::string>("--size", set_size, "Of raw video, such as .yuv")
      ->type_name("WxH")
      ->group(input_group);
}

}  // namespace

void declare_format_flags(CLI::App& command, media::ReadOptions& options) {
  const auto set_pixel_format = [&options](const std::string& name) {
    raw_format_in(options).pixel_format = name;
  };
  const auto set_rate = [&options](const std::string& text) {
    options.frame_rate = frame_rate_in(text);
  };
  if (command.get_option_no_throw("--size") == nullptr) {
    declare_size(command, options);
  }
  command
      .add_option_function<std::string>("--pixel-format", set_pixel_format,
                                        "Of raw video, by FFmpeg's name [yuv420p]")
      ->type_name("NAME")
      ->needs("--size")
      ->group(input_group);
  command
      .add_option_function<std::string>("--fps", set_rate,
                                        "The input's frame rate [its own, or else 25]")
      ->type_name("RATE")
      ->group(input_group);
}

void declare_input_flags(CLI::App& command, media::ReadOptions& options) {
  declare_format_flags(command, options);
  command
      .add_flag_callback(
          "--keep-going", [&options] { options.bad_pictures = media::BadPictures::skip; },
          "Skip a folder's bad files, and list them at the end")
      ->group(input_group);
}

bool may_be_raw(const std::filesystem::path& input) {
  return has_extension(input, {".yuv"}) ||
         (!has_video_name(input) && !media::has_picture_name(input));
}

void check_input_flags(const media::ReadOptions& options, const std::filesystem::path& input) {
  if (options.raw && !may_be_raw(input)) {
    throw UsageError(fmt::format(
        R"(--size is for raw video, and scales nothing; "{}" tells its own size)", input.string()));
  }
}

}  // namespace tagflow::flags
