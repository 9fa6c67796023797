#include "vision/arguments.hpp"

#include <CLI/CLI.hpp>
#include <tagflow/media/picture.hpp>

#include <string>

#include "flags/checks.hpp"
#include "flags/commands.hpp"
#include "flags/input_flags.hpp"
#include "vision/commands.hpp"
#include "vision/files/sinks.hpp"

namespace tagflow::vision {
namespace {

void choose(decltype(Arguments::command) run, Arguments& arguments) {
  arguments.command = run;
  if (arguments.frames.empty() && arguments.lines.empty() && arguments.drawing.empty()) {
    throw CLI::RequiredError("An output, such as -o FILE or --draw FILE,");
  }
}

/// Declares one command's arguments, a call for each.
class Declaration {
 public:
  Declaration(CLI::App& program, const char* name, const char* summary,
              decltype(Arguments::command) run, Arguments& arguments)
      : command_(flags::add_command(program, name, summary,
                                    [&arguments, run] { choose(run, arguments); })),
        arguments_(arguments) {
    command_.add_option("IN", arguments.input, "A video, a picture, a folder of them, or -")
        ->type_name("PATH")
        ->required();
    flags::declare_input_flags(command_, arguments.reading);
    flags::declare_live_flags(command_, arguments.live);
  }

  Declaration& frames(bool is_required) {
    command_.add_option("OUT", arguments_.frames, "A video or a picture, or - for Y4M")
        ->type_name("FILE")
        ->check(flags::passes(FrameSink::check_name))
        ->required(is_required);
    return *this;
  }

  Declaration& findings() {
    command_.add_option("-o,--output", arguments_.lines, "Gets a line of JSON for each frame")
        ->type_name("FILE")
        ->check(flags::names_text_file());
    command_.add_option("--draw", arguments_.drawing, "A video or a picture that shows them")
        ->type_name("FILE")
        ->check(flags::passes(FrameSink::check_name));
    return *this;
  }

  Declaration& operators() {
    const auto parse = [&operators = arguments_.operators](const std::string& list) {
      operators = parse_operators(list);
    };
    command_.add_option_function<std::string>("--ops", parse, "As in gauss:2,sobel,threshold:40")
        ->type_name("LIST")
        ->check(flags::passes(parse_operators))
        ->required();
    return *this;
  }

  Declaration& tiles() {
    return number("--tiles", arguments_.tiles, "Bands of a frame; 0 fits the cache", 0, 65535);
  }

  template <class Number>
  Declaration& number(const char* flag, Number& value, const char* summary, double least,
                      double most) {
    command_.add_option(flag, value, summary)
        ->check(flags::between(least, most))
        ->capture_default_str();
    return *this;
  }

 private:
  CLI::App& command_;
  Arguments& arguments_;
};

}  // namespace

void declare_arguments(CLI::App& program, Arguments& arguments) {
  const auto declare = [&](const char* name, auto run, const char* summary) {
    return Declaration(program, name, summary, run, arguments);
  };
  declare("filter", run_filter, "Apply a chain of operators").frames(true).operators().tiles();
  declare("binarize", run_binarize, "Part dark from bright, by Otsu's threshold")
      .frames(true)
      .tiles();
  declare("label", run_label, "Measure the bright connected regions").findings().tiles();
  declare("segment", run_segment, "Split and merge into regions of even grey")
      .frames(false)
      .findings()
      .number("--tolerance", arguments.tolerance, "The most that a region's levels differ", 0, 255);
  declare("track", run_track, "Follow what moves before a fixed camera")
      .findings()
      .number("--threshold", arguments.tracker.threshold, "How far from the background is motion",
              1, 765)
      .number("--min-area", arguments.tracker.least_area,
              "In pixels; 0 is a thousandth of the frame", 0, 1e9);
  declare("lanes", run_lanes, "Follow the lines of a road")
      .findings()
      .number("--road-top", arguments.road_top, "Where to look from, as a share of the height", 0,
              0.95);
}

void refuse_to_overwrite(const Arguments& arguments) {
  for (const std::filesystem::path& output :
       {arguments.frames, arguments.lines, arguments.drawing}) {
    flags::refuse_to_overwrite(output, arguments.input);
    if (media::has_picture_name(output)) {
      // It could be one of a folder's frames.
      flags::refuse_to_overwrite(output.has_parent_path() ? output.parent_path() : ".",
                                 arguments.input);
    }
  }
  flags::refuse_to_share(arguments.frames, arguments.lines);
  flags::refuse_to_share(arguments.frames, arguments.drawing);
  flags::refuse_to_share(arguments.lines, arguments.drawing);
}

}  // namespace tagflow::vision
