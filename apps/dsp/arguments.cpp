#include "dsp/arguments.hpp"

#include <CLI/CLI.hpp>

#include <map>
#include <string>

#include "dsp/commands.hpp"
#include "flags/commands.hpp"

namespace tagflow::dsp {
namespace {

// These bound a graph's memory, and its work on one age, which a signal has to wait for.
constexpr int most_bands = 64;
constexpr int most_channels = 64;
constexpr int most_taps = 4096;
constexpr int largest_fft = 65536;
constexpr int largest_dct = 64;

constexpr int highest_rate = 250'000'000;
constexpr int longest_side = 1 << 20;

void choose(decltype(Arguments::command) run, Arguments& arguments) {
  arguments.command = run;
  for (numbers::NamedFile* file : {&arguments.input, &arguments.output}) {
    file->kind = file->kind ? file->kind : numbers::kind_by_name(file->path);
  }
}

/// Declares one command's arguments, a call for each.
class CommandFlags {
 public:
  CommandFlags(CLI::App& program, const char* name, const char* summary,
               decltype(Arguments::command) run, Arguments& arguments)
      : command_(flags::add_command(program, name, summary,
                                    [&arguments, run] { choose(run, arguments); })),
        arguments_(arguments) {}

  CommandFlags& files(const char* input, const char* output) {
    const auto has_a_name = [](const std::string& name) {
      return std::string(name.empty() ? "the name is empty" : "");
    };
    command_.add_option("IN", arguments_.input.path, input)
        ->type_name("FILE")
        ->check(has_a_name)
        ->required();
    command_.add_option("OUT", arguments_.output.path, output)
        ->type_name("FILE")
        ->check(has_a_name)
        ->required();
    return *this;
  }

  CommandFlags& signals() {
    files("Raw floats (.f32), text (.txt) or sound; - is standard input",
          "The same kinds; - is standard output");
    return kinds();
  }

  CommandFlags& signals_or_pictures() {
    files("A picture, raw floats (.f32), text (.txt) or sound; - is standard input",
          "The same kinds; - is standard output");
    numbers::Dimensions& dimensions = arguments_.dimensions;
    number("--width", dimensions.width, "Of a picture that is made of numbers", 1, longest_side);
    number("--height", dimensions.height, "Of that picture [as the numbers fill]", 1, longest_side);
    return kinds();
  }

  CommandFlags& number(const char* flag, int& value, const char* summary, int least, int most) {
    flags::add_whole_number(command_, flag, value, summary, {least, most});
    return *this;
  }

  CommandFlags& power_of_two(const char* flag, int& value, const char* summary, int most) {
    flags::add_whole_number(command_, flag, value, summary, {2, most, true});
    return *this;
  }

  CommandFlags& inverse(const char* summary) {
    command_.add_flag("--inverse", arguments_.is_inverse, summary);
    return *this;
  }

 private:
  CommandFlags& kinds() {
    kind("--from", arguments_.input, "What IN is, whatever its name");
    kind("--to", arguments_.output, "What OUT is, whatever its name; sound is then WAV");
    return number("--rate", arguments_.dimensions.rate,
                  "IN's frames a second, for OUT's header [a sound's own]", 1, highest_rate);
  }

  void kind(const char* flag, numbers::NamedFile& file, const char* summary) {
    const std::map<std::string, numbers::FileKind> kinds{{"raw", numbers::FileKind::raw},
                                                         {"text", numbers::FileKind::text},
                                                         {"sound", numbers::FileKind::sound},
                                                         {"picture", numbers::FileKind::picture}};
    const auto set = [&file, kinds](const std::string& name) { file.kind = kinds.at(name); };
    command_.add_option_function<std::string>(flag, set, summary)->check(CLI::IsMember(kinds));
  }

  CLI::App& command_;
  Arguments& arguments_;
};

}  // namespace

void declare_arguments(CLI::App& program, Arguments& arguments) {
  const auto declare = [&](const char* name, auto run, const char* summary) {
    return CommandFlags(program, name, summary, run, arguments);
  };
  declare("fmradio", run_fm_radio, "Demodulate FM and equalise it; five samples give one")
      .number("--bands", arguments.bands, "Of the equaliser [10]", 1, most_bands)
      .number("--taps", arguments.taps, "Of each filter [64]", 2, most_taps)
      .signals();
  declare("filterbank", run_filter_bank, "Split a signal into bands, and put it together again")
      .number("--channels", arguments.channels, "The bands [8]", 1, most_channels)
      .number("--taps", arguments.taps, "Of each filter [128, or 32 in form 2]", 1, most_taps)
      .number("--form", arguments.form, "1 looks ahead, and 2 is causal [1]", 1, 2)
      .signals();
  declare("fft", run_fft, "Fourier transform of each block of complex values")
      .power_of_two("--size", arguments.size, "Values in a block, a power of two [64]", largest_fft)
      .inverse("Use the + sign, and do not scale")
      .signals();
  declare("dct", run_dct, "Cosine transform of each square block")
      .number("--size", arguments.size, "The side of a block [8]", 1, largest_dct)
      .inverse("From coefficients to levels")
      .signals_or_pictures();
  declare("audiobeam", run_audio_beam, "Aim 15 microphones at one speaker").signals();
  declare("rgb2yuv", run_rgb_to_yuv, "Turn red, green and blue into Y, U and V")
      .signals_or_pictures();
  declare("predict", run_predict, "Replace each pixel by the error of its prediction")
      .inverse("Restore the picture from those errors")
      .files("A picture; - is standard input", "A .png, .pgm, .ppm or .bmp file");
}

}  // namespace tagflow::dsp
