#include <fmt/format.h>
#include <fmt/ranges.h>
#include <tagflow/graph/error.hpp>
#include <tagflow/skeletons/modules/opencl.hpp>

#include <algorithm>
#include <iterator>
#include <memory>

#include "flags/input_flags.hpp"
#include "flow/commands/commands.hpp"
#include "flow/files/number_input.hpp"
#include "flow/files/picture_input.hpp"
#include "flow/job.hpp"

namespace tagflow::flow_app {
namespace {

constexpr std::size_t usual_item = std::size_t{1} << 20;

/// An entrance or an exit, with its file.
struct PortFile {
  std::string name;
  ElementType type;
  NamedFile file;
};

void check_type(const PortFile& port) {
  const std::optional<ElementType> named = element_type_by_name(port.file.path);
  const bool is_whole = port.type != ElementType::float32 && port.type != ElementType::float64;
  const bool is_sound = port.file.kind == FileKind::sound;
  if (named.value_or(port.type) != port.type || (is_sound && is_whole)) {
    throw UsageError(fmt::format(R"(port "{}" holds {}, but "{}" is a file of {})", port.name,
                                 to_string(port.type), port.file.path.string(),
                                 to_string(named.value_or(ElementType::float32))));
  }
}

std::vector<PortFile> with_files(const std::vector<std::string>& names,
                                 const std::vector<ElementType>& types,
                                 std::span<const std::filesystem::path> paths,
                                 std::optional<FileKind> kind) {
  std::vector<PortFile> ports;
  for (std::size_t port = 0; port < names.size(); ++port) {
    ports.push_back({names[port], types[port], data_file(paths[port], kind)});
    check_type(ports.back());
  }
  return ports;
}

void check_file_count(const opencl::MetaPipeline& pipeline, std::size_t count) {
  const std::size_t wanted = pipeline.entrances.size() + pipeline.exits.size();
  if (count != wanted) {
    throw UsageError(fmt::format(R"("{}" needs {} files, not {}: first for {}, and then for {})",
                                 pipeline.name, wanted, count, fmt::join(pipeline.entrances, ", "),
                                 fmt::join(pipeline.exits, ", ")));
  }
}

void check_flags(const Arguments& arguments, const std::vector<PortFile>& entrances) {
  const auto has_pixels = [](const PortFile& port) { return holds_pixels(port.file); };
  const auto has_own_size = [](const PortFile& port) {
    return holds_pixels(port.file) && !flags::may_be_raw(port.file.path);
  };
  if (!arguments.item_extents.empty() && std::ranges::all_of(entrances, has_own_size)) {
    throw UsageError(
        "--size is for numbers and raw video; each picture is an item of its own size");
  }
  if (arguments.is_grey && std::ranges::none_of(entrances, has_pixels)) {
    throw UsageError("--grey is for pictures and videos; add --from video if IN is one");
  }
}

ArrayInput open_numbers(const PortFile& port, std::vector<std::size_t> extents, InputFacts& facts,
                        const std::stop_token& stop) {
  const auto input = std::make_shared<NumberInput>(port.file, port.type, facts, stop);
  if (const std::size_t columns = input->columns(); extents.empty()) {
    extents = columns == 1 ? std::vector{usual_item}
                           : std::vector{columns, std::max<std::size_t>(usual_item / columns, 1)};
  }
  return {[input, extents](Firing& firing) { return input->take(extents, firing); }};
}

ItemReader open_entrances(const Arguments& arguments, const std::vector<PortFile>& entrances,
                          InputFacts& facts, const std::stop_token& stop) {
  std::vector<NamedFile> pixel_files;
  for (const PortFile& port : entrances) {
    if (holds_pixels(port.file)) {
      pixel_files.push_back(port.file);
    }
  }
  const std::vector pictures =
      open_pictures(pixel_files, arguments.is_grey ? Planes::grey : Planes::colour, facts, stop);
  std::vector<ArrayInput> inputs;
  inputs.reserve(entrances.size());
  for (auto picture = pictures.begin(); const PortFile& port : entrances) {
    inputs.push_back(holds_pixels(port.file)
                         ? converting(*picture++, port.type)
                         : open_numbers(port, arguments.item_extents, facts, stop));
  }
  const ItemReader items = in_step(std::move(inputs), facts);
  // A kernel that expects one shape would read past the end of the smaller array.
  return arguments.is_uneven ? items
                             : of_one_shape(items, "add --uneven if the kernels allow for that");
}

std::vector<Output> outputs_for(const std::vector<PortFile>& exits) {
  std::vector<Output> outputs;
  for (const PortFile& port : exits) {
    const auto content = [exit = outputs.size(), port](const Arrays& results) {
      return holds_pixels(port.file) ? converted(results[exit], ElementType::uint8) : results[exit];
    };
    outputs.push_back({port.file, content});
  }
  return outputs;
}

}  // namespace

void run_described(Runtime& runtime, const Arguments& arguments) {
  opencl::MetaPipeline pipeline = opencl::load_meta_pipeline(runtime, arguments.description);
  for (opencl::PipelineStage& stage : pipeline.stages) {
    stage.model.processor = arguments.processor;
  }
  const std::vector entrance_types = opencl::entrance_types(pipeline);
  const std::span files(arguments.port_files);
  check_file_count(pipeline, files.size());
  const std::vector entrances =
      with_files(pipeline.entrances, entrance_types, files, arguments.input_kind);
  const std::vector exits = with_files(pipeline.exits, opencl::exit_types(pipeline),
                                       files.subspan(entrances.size()), arguments.output_kind);
  check_flags(arguments, entrances);

  std::vector inputs = pipeline.files;
  std::ranges::copy(files.first(entrances.size()), std::back_inserter(inputs));
  const auto open = [&](InputFacts& facts, const std::stop_token& stop) {
    return open_entrances(arguments, entrances, facts, stop);
  };
  const auto describe = [&pipeline](const InputFacts& facts, std::uint64_t items) {
    return fmt::format("{}: {} of up to {}", pipeline.name, counted(items, "item"),
                       to_string(facts.first_shape));
  };
  run_job(runtime, arguments,
          {.work = pipeline,
           .inputs = inputs,
           .open = open,
           .outputs = outputs_for(exits),
           .describe = describe});
}

}  // namespace tagflow::flow_app
