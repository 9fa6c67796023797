#include "sift/arguments.hpp"

#include <fmt/core.h>
#include <CLI/CLI.hpp>
#include <tagflow/media/picture.hpp>

#include <stdexcept>
#include <string>
#include <system_error>

namespace tagflow::sift {
namespace {

/// CLI11's own range lets "nan" pass.
CLI::Validator between(double least, double most) {
  const auto check = [least, most](const std::string& text) {
    double value = 0;
    const bool fits = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
    return fits ? "" : fmt::format("must be a number from {} to {}, not {}", least, most, text);
  };
  return {check, ""};
}

std::string check_not_empty(const std::string& name) {
  return name.empty() ? "the name is empty" : "";
}

std::string check_not_a_picture(const std::string& name) {
  return media::has_picture_name(name) ? "it gets text; use --draw for a picture" : "";
}

std::string check_writable_picture(const std::string& name) {
  try {
    media::check_writable_picture_name(name);
    return "";
  } catch (const std::runtime_error& error) {
    return error.what();
  }
}

CLI::App& add_command(CLI::App& program, const char* name, const char* summary, Command command,
                      Arguments& arguments) {
  CLI::App& added = *program.add_subcommand(name, summary)->fallthrough();
  added.callback([&arguments, command] { arguments.command = command; });
  added.footer("The runtime's flags apply too; see " + program.get_name() + " --help.");
  DetectorSettings& detector = arguments.detector;
  added.add_option("--max-features", detector.max_features, "Keep only the strongest [all]")
      ->check(between(0, 1e9));
  added
      .add_option("--contrast-threshold", detector.contrast_threshold,
                  "Higher finds fewer keypoints in faint parts")
      ->check(between(0, 3))
      ->capture_default_str();
  added
      .add_option("--edge-threshold", detector.edge_threshold,
                  "Higher keeps more keypoints on edges")
      ->check(between(1, 1e6))
      ->capture_default_str();
  return added;
}

void add_output(CLI::App& command, const char* summary, Arguments& arguments) {
  command.add_option("-o,--output", arguments.output, summary)
      ->type_name("PATH")
      ->check(check_not_empty)
      ->check(check_not_a_picture)
      ->required();
}

void declare_detect(CLI::App& program, Arguments& arguments) {
  CLI::App& detect = add_command(program, "detect", "Write keypoints and descriptors, for COLMAP",
                                 Command::detect, arguments);
  detect.add_option("IN", arguments.inputs[0], "A picture, a folder of them, a video, or -")
      ->type_name("PATH")
      ->required();
  add_output(detect, "A file for a picture, and otherwise a folder", arguments);
  detect
      .add_option("--draw", arguments.drawing, "Mark the keypoints in a picture, folder or video")
      ->type_name("PATH");
}

void declare_match(CLI::App& program, Arguments& arguments) {
  CLI::App& match = add_command(program, "match", "Match two pictures, and print their homography",
                                Command::match, arguments);
  match.add_option("A", arguments.inputs[0], "A picture")->type_name("FILE")->required();
  match.add_option("B", arguments.inputs[1], "Another one")->type_name("FILE")->required();
  add_output(match, "The file that gets the matches", arguments);
  match.add_option("--draw", arguments.drawing, "Show the pair side by side in a picture")
      ->type_name("FILE")
      ->check(check_writable_picture);
  match
      .add_option("--ratio", arguments.ratio, "How much nearer a match must be than the next best")
      ->check(between(0, 1))
      ->capture_default_str();
  match.add_option("--seed", arguments.seed, "Decides RANSAC's random choices")
      ->capture_default_str();
}

/// Also true for two names of a file that is not there yet.
bool is_same_file(const std::filesystem::path& left, const std::filesystem::path& right) {
  std::error_code is_missing;
  return !left.empty() && !right.empty() &&
         (std::filesystem::equivalent(left, right, is_missing) ||
          std::filesystem::absolute(left).lexically_normal() ==
              std::filesystem::absolute(right).lexically_normal());
}

void refuse_if_same(const std::filesystem::path& output, const std::filesystem::path& other,
                    const char* role) {
  if (is_same_file(output, other)) {
    throw UsageError(fmt::format(R"("{}" is also {}; choose another name)", output.string(), role));
  }
}

}  // namespace

void declare_arguments(CLI::App& program, Arguments& arguments) {
  program.require_subcommand(1);
  declare_detect(program, arguments);
  declare_match(program, arguments);
}

void refuse_to_overwrite(const Arguments& arguments) {
  // Text may go into a folder beside pictures, since their names differ.
  std::error_code is_missing;
  const bool is_text_a_file = !std::filesystem::is_directory(arguments.output, is_missing);
  const std::filesystem::path text = arguments.output == "-" ? "/dev/stdout" : arguments.output;
  for (const std::filesystem::path& name : arguments.inputs) {
    const std::filesystem::path input = name == "-" ? "/dev/stdin" : name;
    refuse_if_same(arguments.drawing, input, "an input");
    if (is_text_a_file) {
      refuse_if_same(text, input, "an input");
    }
  }
  if (is_text_a_file && arguments.drawing.has_extension()) {
    refuse_if_same(arguments.drawing, text, "the output");
  }
}

}  // namespace tagflow::sift
