#include "mjpeg/arguments.hpp"

#include <CLI/CLI.hpp>
#include <tagflow/media/video_writer.hpp>

#include <string>
#include <utility>

#include "flags/checks.hpp"
#include "flags/input_flags.hpp"

namespace tagflow::mjpeg {
namespace {

void settle_files(Arguments& arguments) {
  if (arguments.pattern && !arguments.output.empty()) {
    throw CLI::ValidationError("--pattern stands for IN, so give only OUT");
  }
  if (arguments.pattern) {
    // The only name given was taken for the first.
    arguments.output = std::exchange(arguments.input, {});
    media::Rational& rate = arguments.pattern->format.frame_rate;
    rate = arguments.reading.frame_rate.value_or(rate);
  } else if (arguments.input.empty()) {
    throw CLI::RequiredError("IN");
  }
  if (arguments.output.empty()) {
    throw CLI::RequiredError("OUT");
  }
  const auto check_name = [](const std::string& name) {
    media::check_writable_video_name(name, media::FrameKind::jpeg);
  };
  if (const std::string complaint = flags::passes(check_name)(arguments.output);
      !complaint.empty()) {
    throw CLI::ValidationError("OUT", complaint);
  }
}

}  // namespace

void declare_arguments(CLI::App& command, Arguments& arguments) {
  const auto set_tuning = [&arguments](const std::string& name) {
    arguments.encoder.tuning = name == "psnr" ? Tuning::psnr : Tuning::visual;
  };
  const auto set_pattern = [&arguments](const std::string& text) {
    arguments.pattern = Pattern::parse(text);
  };
  command
      .add_option("IN", arguments.input, "A video, a folder of pictures, or - for standard input")
      ->type_name("PATH");
  command
      .add_option("OUT", arguments.output, ".avi, .mkv, .mov or .mjpeg, or - for standard output")
      ->type_name("FILE");
  command.add_option("--quality", arguments.encoder.quality, "On libjpeg's scale")
      ->check(CLI::Range(1, 100))
      ->capture_default_str();
  command.add_option_function<std::string>("--tune", set_tuning, "What to spend bytes on [visual]")
      ->check(CLI::IsMember({"visual", "psnr"}));
  command.add_option("--strips", arguments.strips, "Also encode strips of each frame in parallel")
      ->check(CLI::Range(0, 65535));
  command
      .add_option_function<std::string>("--pattern", set_pattern,
                                        "A built-in moving picture for IN")
      ->type_name("WxH:FRAMES")
      ->check(flags::passes([](const std::string& text) { Pattern::parse(text); }));
  flags::declare_input_flags(command, arguments.reading);
  command.get_option("--pattern")->excludes("--size");
  flags::declare_live_flags(command, arguments.live);
  command.callback([&arguments] { settle_files(arguments); });
}

}  // namespace tagflow::mjpeg
