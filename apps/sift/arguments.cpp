#include "sift/arguments.hpp"

#include <CLI/CLI.hpp>
#include <tagflow/media/picture.hpp>

#include <string>
#include <system_error>

#include "flags/checks.hpp"
#include "flags/commands.hpp"
#include "flags/input_flags.hpp"

namespace tagflow::sift {
namespace {

using flags::between;

CLI::App& add_command(CLI::App& program, const char* name, const char* summary, Command command,
                      Arguments& arguments) {
  CLI::App& added = flags::add_command(program, name, summary,
                                       [&arguments, command] { arguments.command = command; });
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
      ->check(flags::names_text_file())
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
  flags::declare_input_flags(detect, arguments.reading);
}

void declare_match(CLI::App& program, Arguments& arguments) {
  CLI::App& match = add_command(program, "match", "Match two pictures, and print their homography",
                                Command::match, arguments);
  match.add_option("A", arguments.inputs[0], "A picture")->type_name("FILE")->required();
  match.add_option("B", arguments.inputs[1], "Another one")->type_name("FILE")->required();
  add_output(match, "The file that gets the matches", arguments);
  match.add_option("--draw", arguments.drawing, "Show the pair side by side in a picture")
      ->type_name("FILE")
      ->check(flags::passes(media::check_writable_picture_name));
  match
      .add_option("--ratio", arguments.ratio, "How much nearer a match must be than the next best")
      ->check(between(0, 1))
      ->capture_default_str();
  match.add_option("--seed", arguments.seed, "Decides RANSAC's random choices")
      ->capture_default_str();
}

}  // namespace

void declare_arguments(CLI::App& program, Arguments& arguments) {
  declare_detect(program, arguments);
  declare_match(program, arguments);
}

void refuse_to_overwrite(const Arguments& arguments) {
  // Text may go into a folder beside pictures, since their names differ.
  std::error_code is_missing;
  const bool is_text_a_file = !std::filesystem::is_directory(arguments.output, is_missing);
  for (const std::filesystem::path& input : arguments.inputs) {
    flags::refuse_to_overwrite(arguments.drawing, input);
    if (is_text_a_file) {
      flags::refuse_to_overwrite(arguments.output, input);
    }
  }
  if (is_text_a_file && arguments.drawing.has_extension()) {
    flags::refuse_to_share(arguments.drawing, arguments.output);
  }
}

}  // namespace tagflow::sift
