#include <fmt/core.h>
#include <tagflow/graph/error.hpp>

#include <algorithm>
#include <memory>

#include "flow/built_in.hpp"
#include "flow/checks/filter_check.hpp"
#include "flow/commands/commands.hpp"
#include "flow/files/in_step.hpp"
#include "flow/files/number_input.hpp"
#include "flow/files/tables.hpp"
#include "flow/job.hpp"
#include "flow/models/fir.hpp"
#include "flow/models/iir.hpp"

namespace tagflow::flow_app {
namespace {

constexpr std::size_t usual_taps = 16;
constexpr std::size_t usual_sections = 4;

struct Blocks {
  std::size_t length = 0;
  /// How many of the samples before a block go with it.
  std::size_t history = 0;
};

/// Gives blocks with a row for each channel.
using BlockReader = std::function<std::optional<AnyArray>(Firing&)>;

BlockReader noise_blocks(std::size_t length, int count, InputFacts& facts) {
  return [length, count, &facts, made = 0](Firing& /*firing*/) mutable -> std::optional<AnyArray> {
    if (made == count) {
      return std::nullopt;
    }
    facts.numbers += length;
    return make_array({length}, built_in_noise(static_cast<std::uint32_t>(made++), length));
  };
}

BlockReader file_blocks(std::shared_ptr<NumberInput> input, std::size_t length) {
  return [input = std::move(input), length](Firing& firing) {
    const std::optional<AnyArray> frames = input->take({input->columns(), length}, firing);
    return frames ? std::optional(transposed(*frames)) : std::nullopt;
  };
}

/// Puts the end of what came before in front of each row, and at first silence.
BlockReader with_history(BlockReader next, std::size_t history) {
  return [next = std::move(next), history,
          before = std::vector<float>()](Firing& firing) mutable -> std::optional<AnyArray> {
    const std::optional<AnyArray> block = next(firing);
    if (!block) {
      return std::nullopt;
    }
    const Shape shape{history + block->shape().width, block->shape().height};
    before.resize(history * shape.height);
    std::vector<float> rows(element_count(shape));
    for (std::size_t channel = 0; channel < shape.height; ++channel) {
      const std::span row = std::span(rows).subspan(channel * shape.width, shape.width);
      const std::span kept = std::span(before).subspan(channel * history, history);
      const std::size_t fresh = block->shape().width;
      std::ranges::copy(block->buffer().view<float>().subspan(channel * fresh, fresh),
                        std::ranges::copy(kept, row.begin()).out);
      std::ranges::copy(row.last(history), kept.begin());
    }
    return make_array(shape, std::move(rows));
  };
}

NamedFile signal_file(const std::filesystem::path& path, std::optional<FileKind> kind) {
  NamedFile file = data_file(path, kind);
  const ElementType type = element_type_by_name(path).value_or(ElementType::float32);
  if (holds_pixels(file) || (!kind && type != ElementType::float32)) {
    throw UsageError(fmt::format(R"("{}" is no signal, which is raw floats (.f32), text or sound)",
                                 path.string()));
  }
  return file;
}

void run_filter(Runtime& runtime, const Arguments& arguments, decltype(Job::work) work,
                const Blocks& blocks, FilterCheck check, const std::string& title) {
  const NamedFile input = signal_file(arguments.input, arguments.input_kind);
  const auto open = [&](InputFacts& facts, const std::stop_token& stop) {
    const BlockReader next =
        input.path.empty()
            ? noise_blocks(blocks.length, arguments.blocks, facts)
            : file_blocks(std::make_shared<NumberInput>(input, ElementType::float32, facts, stop),
                          blocks.length);
    return in_step({{blocks.history > 0 ? with_history(next, blocks.history) : next}}, facts);
  };
  const auto frames = [](const Arrays& results) { return transposed(results.front()); };
  const auto compare = [&check](const Arrays& given, const Arrays& results) {
    return check(DeviceArray<float>(given.front()), DeviceArray<float>(results.front()));
  };
  const auto describe = [&title](const InputFacts& facts, std::uint64_t items) {
    return fmt::format("{}: {} of {}, as {}", title, counted(facts.channels, "channel"),
                       counted(facts.numbers / facts.channels, "sample"), counted(items, "block"));
  };
  run_job(runtime, arguments,
          {.work = std::move(work),
           .inputs = {arguments.input, arguments.coefficients},
           .open = open,
           .outputs = {{signal_file(arguments.output, arguments.output_kind), frames}},
           .compare = compare,
           .describe = describe});
}

std::vector<Biquad> sections_in(const std::vector<double>& table) {
  std::vector<Biquad> sections;
  for (auto row = table.begin(); row != table.end(); row += 6) {
    const double a0 = row[3];
    sections.push_back({row[0] / a0, row[1] / a0, row[2] / a0, row[4] / a0, row[5] / a0});
  }
  return sections;
}

}  // namespace

void run_fir(Runtime& runtime, const Arguments& arguments) {
  const auto read = [&arguments] { return read_taps(arguments.coefficients); };
  const std::vector<double> taps = arguments.coefficients.empty()
                                       ? low_pass_taps(usual_taps, arguments.cutoff)
                                       : read_for_all(runtime, read);
  run_filter(runtime, arguments, fir_model(taps, arguments.processor),
             {static_cast<std::size_t>(arguments.block), taps.size() - 1}, FilterCheck(taps),
             "fir of " + counted(taps.size(), "tap"));
}

void run_iir(Runtime& runtime, const Arguments& arguments) {
  const auto read = [&arguments] { return read_sections(arguments.coefficients); };
  const std::vector<Biquad> sections = arguments.coefficients.empty()
                                           ? low_pass_sections(usual_sections, arguments.cutoff)
                                           : sections_in(read_for_all(runtime, read));
  const std::size_t pieces =
      ((static_cast<std::size_t>(arguments.block) - 1) / iir_piece_length) + 1;
  run_filter(runtime, arguments, iir_pipeline(sections, arguments.processor),
             {pieces * iir_piece_length}, FilterCheck(sections),
             fmt::format("iir of order {}", 2 * sections.size()));
}

}  // namespace tagflow::flow_app
