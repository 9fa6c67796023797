#include "flow/arguments.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <charconv>
#include <map>
#include <string>

#include "flags/checks.hpp"
#include "flags/commands.hpp"
#include "flags/input_flags.hpp"
#include "flow/commands/commands.hpp"
#include "flow/models/wavelet.hpp"

namespace tagflow::flow_app {
namespace {

constexpr int longest_block = 1 << 28;
constexpr int most_blocks = 1'000'000'000;
constexpr int largest_matrix = 16384;
constexpr int highest_rate = 250'000'000;
constexpr std::size_t largest_item = std::size_t{1} << 31;

std::string lack_of_name(const std::string& name) {
  return name.empty() ? "the name is empty" : "";
}

std::vector<std::size_t> extents_in(const std::string& text) {
  std::vector<std::size_t> extents;
  std::size_t room = largest_item;
  for (std::size_t start = 0; start <= text.size();) {
    const std::size_t end = std::min(text.find('x', start), text.size());
    std::size_t extent = 0;
    const char* stop = std::from_chars(text.data() + start, text.data() + end, extent).ptr;
    if (stop != text.data() + end || extent == 0 || extent > room || extents.size() == 3) {
      throw CLI::ValidationError("--size",
                                 "must be W, WxH or WxHxD, with 1 to 2^31 elements, not " + text);
    }
    extents.push_back(extent);
    room /= extent;
    start = end + 1;
  }
  return extents;
}

template <class Target, class Value>
void add_choice(CLI::App& command, const char* flag, Target& target, const char* summary,
                const std::map<std::string, Value>& choices) {
  const auto set = [&target, choices](const std::string& name) { target = choices.at(name); };
  command.add_option_function<std::string>(flag, set, summary)->check(CLI::IsMember(choices));
}

CLI::Option* add_file(CLI::App& command, const char* name, auto& path, const char* summary) {
  return command.add_option(name, path, summary)->type_name("FILE")->check(lack_of_name);
}

void add_device(CLI::App& command, Arguments& arguments) {
  const std::map<std::string, opencl::Processor> bodies{{"opencl", opencl::Processor::opencl},
                                                        {"cpu", opencl::Processor::cpu},
                                                        {"auto", opencl::Processor::automatic}};
  add_choice(command, "--device", arguments.processor,
             "The OpenCL kernels, the CPU body, or for each item the quicker [opencl]", bodies);
}

void add_kinds(CLI::App& command, Arguments& arguments,
               const std::map<std::string, FileKind>& kinds) {
  add_choice(command, "--from", arguments.input_kind, "What IN is, whatever its name", kinds);
  add_choice(command, "--to", arguments.output_kind, "What OUT is, whatever its name", kinds);
  flags::add_whole_number(command, "--rate", arguments.rate,
                          "Frames a second of a sound that is written [IN's, or 48000]",
                          {1, highest_rate});
}

std::map<std::string, FileKind> number_kinds() {
  return {{"raw", FileKind::raw}, {"text", FileKind::text}, {"sound", FileKind::sound}};
}

void declare_filter(CLI::App& command, Arguments& arguments, const char* coefficients) {
  CLI::Option* input = add_file(command, "IN", arguments.input,
                                "Raw floats, text or sound; - is standard input [noise]");
  add_file(command, "OUT", arguments.output, "The same kinds; - is standard output");
  CLI::Option* own = add_file(command, "--coefficients", arguments.coefficients, coefficients);
  command.add_option("--cutoff", arguments.cutoff, "As a share of the sample rate [0.1]")
      ->check(flags::between(0.0001, 0.4999))
      ->excludes(own);
  flags::add_whole_number(command, "--block", arguments.block,
                          "Samples of each channel in an item [1048576]", {1, longest_block});
  flags::add_whole_number(command, "--blocks", arguments.blocks, "Of the built-in noise [30]",
                          {1, most_blocks});
  input->excludes("--blocks");
  add_kinds(command, arguments, number_kinds());
}

void declare_lu(CLI::App& command, Arguments& arguments) {
  flags::add_whole_number(command, "--size", arguments.side, "Rows of the built-in matrix [512]",
                          {1, largest_matrix});
  add_file(command, "IN", arguments.input, "Text, with a row on each line [a random matrix]")
      ->excludes("--size");
  add_file(command, "OUT", arguments.output, "Gets L, U and P, where P A = L U");
  add_file(command, "--lower", arguments.lower, "Gets L alone");
  add_file(command, "--upper", arguments.upper, "Gets U alone");
  add_file(command, "--permutation", arguments.permutation, "Gets P alone");
  command.add_flag_callback(
      "--no-remap", [&arguments] { arguments.remaps = false; },
      "Launch the whole matrix in every iteration");
}

void declare_wavelet(CLI::App& command, Arguments& arguments) {
  CLI::Option* input =
      add_file(command, "IN", arguments.input, "A picture or a video; - is standard input [rings]");
  add_file(command, "OUT", arguments.output, "Shows the transform; - is Y4M on standard output");
  flags::add_whole_number(command, "--levels", arguments.levels, "One stage for each [3]",
                          {1, most_wavelet_levels});
  CLI::Option* restored =
      add_file(command, "--restored", arguments.restored, "Gets what the inverse makes of it");
  CLI::Option* exact = add_file(command, "--exact", arguments.coefficients,
                                "Gets a picture's exact transform, as a 16-bit .png");
  command
      .add_flag("--inverse", arguments.is_inverse, "IN is such a .png, and OUT gets the picture")
      ->needs(input)
      ->excludes(restored, exact);
  flags::declare_format_flags(command, arguments.reading);
}

void declare_blend(CLI::App& command, Arguments& arguments) {
  CLI::Option* first = add_file(command, "FIRST", arguments.input, "A picture or a video [rings]");
  first->needs(add_file(command, "SECOND", arguments.second_input, "Another, of the same size"));
  add_file(command, "OUT", arguments.output, "A picture or a video; - is Y4M on standard output");
  command.add_option("--alpha", arguments.alpha, "The share of SECOND [0.5]")
      ->check(flags::between(0, 1));
  flags::declare_format_flags(command, arguments.reading);
}

void declare_run(CLI::App& command, Arguments& arguments) {
  add_file(command, "FILE", arguments.description, "A flow-model or a meta-pipeline, in TOML")
      ->required();
  add_file(command, "IN_OUT", arguments.port_files,
           "IN and OUT: a file for each entrance, and then one for each exit")
      ->required();
  const auto set_size = [&arguments](const std::string& text) {
    arguments.item_extents = extents_in(text);
    if (const auto& extents = arguments.item_extents; extents.size() == 2) {
      const auto side = [](std::size_t extent) {
        return static_cast<int>(std::min(extent, largest_item - 1));
      };
      arguments.reading.raw = {.width = side(extents[0]), .height = side(extents[1])};
    }
  };
  command
      .add_option_function<std::string>("--size", set_size,
                                        "Of an item of numbers [1048576], or of raw video")
      ->type_name("W[xH[xD]]");
  flags::declare_format_flags(command, arguments.reading);
  command.add_flag("--grey", arguments.is_grey, "Read pictures and videos as one plane");
  command.add_flag("--uneven", arguments.is_uneven, "Let the arrays of an item differ in shape");
  std::map kinds = number_kinds();
  kinds.emplace("video", FileKind::video);
  add_kinds(command, arguments, kinds);
  add_device(command, arguments);
}

void choose(decltype(Arguments::command) run, Arguments& arguments) {
  arguments.command = run;
  const auto may_be_raw = [](const std::filesystem::path& input) {
    return !input.empty() && flags::may_be_raw(input);
  };
  // `run` has other uses for the flag, and checks it itself.
  if (arguments.reading.raw && run != run_described && !may_be_raw(arguments.input) &&
      !may_be_raw(arguments.second_input)) {
    throw CLI::ValidationError("--size", "is for raw video, and scales nothing");
  }
}

/// Its outputs get their names only at the end, and its readers keep no position.
void refuse_checkpoints(CLI::App& program) {
  for (const char* flag : {"--checkpoint", "--checkpoint-every"}) {
    program.get_option(flag)
        ->description("Not for this program")
        ->check([](const std::string& /*value*/) {
          return std::string("this program cannot be resumed");
        });
  }
}

}  // namespace

void declare_arguments(CLI::App& program, Arguments& arguments) {
  refuse_checkpoints(program);
  const auto command = [&](const char* name, auto run, const char* summary) -> CLI::App& {
    return flags::add_command(program, name, summary,
                              [&arguments, run] { choose(run, arguments); });
  };
  const auto workload = [&](const char* name, auto run, const char* summary) -> CLI::App& {
    CLI::App& added = command(name, run, summary);
    add_device(added, arguments);
    added.add_flag("--check", arguments.checks, "Compare with a plain computation in doubles");
    return added;
  };
  command("devices", run_devices, "List each rank's OpenCL devices");
  declare_filter(workload("fir", run_fir, "Filter a signal by convolution"), arguments,
                 "The taps, as text [a low-pass filter of 16]");
  declare_filter(workload("iir", run_iir, "Filter a signal by feedback"), arguments,
                 "b0 b1 b2 a0 a1 a2 on a line for each section [a low-pass filter of order 8]");
  declare_lu(workload("lu", run_lu, "Factor a matrix, with partial pivoting"), arguments);
  declare_wavelet(workload("dwt", run_wavelet, "Wavelet transform of pictures"), arguments);
  declare_blend(workload("blend", run_blend, "Mix two pictures or videos"), arguments);
  declare_run(command("run", run_described, "Run your own kernels on files"), arguments);
}

}  // namespace tagflow::flow_app
